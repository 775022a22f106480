"""Three-valued logic carries the checker's soundness, so it is tested on every small case.

A value is written here as a table: 0, 1 or UNKNOWN for each choice of the BDD variables. The oracle
tries both values for each unknown, and knows a result only if all tries agree.
"""

import itertools

import pytest

from lightsout.toolchain.gates import unknowns
from lightsout.toolchain.gates.netlist import Gate, Netlist, Op
from lightsout.toolchain.gates.stimulus import Stimulus
from lightsout.toolchain.gates.ternary import UNKNOWN, Evaluator, Logic

GATES = {
    Op.NOT: lambda a: 1 - a,
    Op.AND: lambda a, b: a & b,
    Op.OR: lambda a, b: a | b,
    Op.XOR: lambda a, b: a ^ b,
    Op.MUX: lambda select, high, low: high if select else low,
}


def agreed(digits):
    digits = set(digits)
    return digits.pop() if len(digits) == 1 else UNKNOWN


def oracle(function, *digits):
    tries = itertools.product(*[(0, 1) if digit == UNKNOWN else (digit,) for digit in digits])
    return agreed(function(*bits) for bits in tries)


def one_gate(op):
    """Its operands are registers that keep their values."""
    operands = tuple(range(2, 2 + GATES[op].__code__.co_argcount))
    registers = {f"r{net}": [net] for net in operands}
    gates = [Gate(Op.LEAF)] * (2 + len(operands)) + [Gate(op, operands)]
    return Netlist(gates, {}, {"y": [len(gates) - 1]}, registers, registers), operands


class Space:
    """Every value, and every condition, over some variables."""

    def __init__(self, count):
        self.logic = Logic()
        self.variables = self.logic.variables(count)
        self.points = [
            list(enumerate(bits)) for bits in itertools.product([False, True], repeat=count)
        ]
        size = len(self.points)
        self.conditions = {t: self.where(t, 1) for t in itertools.product([0, 1], repeat=size)}
        self.values = {
            table: self.logic.simplest(self.where(table, 1), self.where(table, 0))
            for table in itertools.product([0, 1, UNKNOWN], repeat=size)
        }

    def where(self, table, digit):
        result = self.logic.false
        for point in itertools.compress(self.points, [entry == digit for entry in table]):
            cube = self.logic.true
            for number, bit in point:
                cube &= self.variables[number] if bit else ~self.variables[number]
            result |= cube
        return result

    def table(self, value, care=None):
        """Outside `care`, a value may be anything."""
        return only([self.logic.at(value, point) for point in self.points], care)


def only(table, care):
    return tuple(itertools.compress(table, care or itertools.repeat(1)))


@pytest.fixture(scope="module")
def one():
    return Space(1)


@pytest.fixture(scope="module")
def two():
    return Space(2)


def test_a_value_keeps_its_table_and_a_constant_is_a_plain_number(two):
    for table, value in two.values.items():
        assert two.table(value) == table
        assert (type(value) is int) == (len(set(table)) == 1)


@pytest.mark.parametrize("op", GATES, ids=lambda op: op.name)
def test_gates(op, one, two):
    netlist, operands = one_gate(op)
    space = one if op is Op.MUX else two
    evaluator = Evaluator(netlist, space.logic)
    for tables in itertools.product(space.values, repeat=len(operands)):
        nets = evaluator.start({n: space.values[t] for n, t in zip(operands, tables, strict=True)})
        expected = tuple(oracle(GATES[op], *digits) for digits in zip(*tables, strict=True))
        assert space.table(evaluator.value(nets, netlist.outputs["y"][0])) == expected, tables


def test_within_changes_nothing_where_it_is_cared_for(two):
    for (table, value), (care, where) in itertools.product(
        two.values.items(), two.conditions.items()
    ):
        assert two.table(two.logic.within(value, where), care) == only(table, care)


def test_for_all_knows_only_what_holds_for_both_values_of_a_variable(two):
    for (table, value), (care, where) in itertools.product(
        two.values.items(), two.conditions.items()
    ):
        result = two.table(two.logic.for_all(value, where, two.variables[1]))
        for pair in (slice(0, 2), slice(2, 4)):  # the points that differ only in that variable
            if any(care[pair]):
                assert result[pair] == (agreed(only(table[pair], care[pair])),) * 2, (table, care)


def test_join_knows_only_what_holds_on_every_side_that_is_possible(one):
    sides = list(itertools.product(one.values, one.conditions))
    for (a, in_a), (b, in_b) in itertools.product(sides, repeat=2):
        joined = one.logic.join(
            one.values[a], one.conditions[in_a], one.values[b], one.conditions[in_b]
        )
        for n, digit in enumerate(one.table(joined)):
            if in_a[n] or in_b[n]:
                assert digit == agreed(only((a[n], b[n]), (in_a[n], in_b[n]))), (a, in_a, b, in_b)


def test_covers_is_true_exactly_if_nothing_more_is_claimed(two):
    for wide, narrow, care in itertools.product(two.values, two.values, two.conditions):
        expected = all(only([w in (UNKNOWN, n) for w, n in zip(wide, narrow, strict=True)], care))
        claim = two.logic.covers(two.values[wide], two.values[narrow], two.conditions[care])
        assert claim == expected, (wide, narrow, care)


def test_pick_finds_a_point_of_the_condition(two):
    for care, where in two.conditions.items():
        if any(care):
            assert two.logic.pick(where) in only(two.points, care)


@pytest.mark.parametrize("op", GATES, ids=lambda op: op.name)
def test_gates_of_the_dual_rail_simulator(op):
    netlist, operands = one_gate(op)
    for digits in itertools.product([0, 1, UNKNOWN], repeat=len(operands)):
        power_up = {f"r{n}": d for n, d in zip(operands, digits, strict=True) if d != UNKNOWN}
        run = unknowns.simulate(netlist, Stimulus(power_up, [{}, {}]))
        assert run.outputs == [{"y": "01x"[oracle(GATES[op], *digits)]}] * 2
        assert run.first_unknown_state == (0 if UNKNOWN in digits else 2)
