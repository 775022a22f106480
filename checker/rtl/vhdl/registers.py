"""Finds the registers in a netlist that still has its clock edges as conditions.

GHDL's own search goes wrong on a signal with two edge tests, and gives up on one that is partly
reset. Here each bit is judged by what happens to it between edges: a register keeps its value,
unless a reset sets it. At an edge, it takes the value that it has when the edge tests are true.
"""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from lightsout.checker.rtl.vhdl.dump import COPIES, HOLDERS, Cell, Circuit, Net, routes
from lightsout.checker.rtl.vhdl.gates import Gates
from lightsout.checker.rtl.vhdl.tokens import Place
from lightsout.toolchain.errors import Refused

_EDGES = ("$posedge", "$negedge")


class _Bits(NamedTuple):
    """Bit `n` of the signal is bit `n + shift` of `net`."""

    net: Net
    shift: int
    role: str  # "kept" (its own value), "clocked" (kept until an edge) or "set"


class _Choice(NamedTuple):
    select: Net
    low: "_Bits | _Choice"
    high: "_Bits | _Choice"


_Tree = _Bits | _Choice


def infer_registers(circuit: Circuit, clocked: Collection[Place]) -> Iterator[str]:
    """Put flip-flops in a circuit, and return any doubts.

    `clocked` has the objects of clocked processes. One that is only ever reset shows no edge.
    """
    finder = _Finder(circuit)
    for holder in [cell for cell in circuit.cells if finder.live.keys() & cell.outputs]:
        if holder.kind in HOLDERS and (
            holder.inputs[0] in finder.edges or (finder.tests and holder.place in clocked)
        ):
            finder.convert(holder)
    finder.finish()
    return finder.doubts()


def _leaves(tree: _Tree) -> list[_Bits]:
    return [tree] if isinstance(tree, _Bits) else _leaves(tree.low) + _leaves(tree.high)


class _Finder:
    def __init__(self, circuit: Circuit) -> None:
        self.circuit, self.drivers = circuit, circuit.drivers()
        self.readers: dict[Net, list[Cell]] = defaultdict(list)
        for cell in circuit.cells:
            for net in cell.inputs if cell.outputs else ():
                self.readers[net].append(cell)
        self.live = circuit.live_bits()
        self.tests = [cell for cell in circuit.cells if cell.kind in _EDGES]
        self.tests.sort(key=lambda test: test.outputs[0] not in self.live)
        self.edges: dict[Net, list[Cell]] = defaultdict(list)  # the tests that each net depends on
        for test in self.tests:
            pending = [test]
            while pending:
                cell = pending.pop()
                if cell.kind not in HOLDERS and self.edges[cell.outputs[0]][-1:] != [test]:
                    self.edges[cell.outputs[0]].append(test)
                    pending += self.readers[cell.outputs[0]]
        self.traces: dict[tuple[Net, Net, int, int, int], list[_Tree]] = {}
        self.stored: dict[Net, int] = defaultdict(int)  # of each mux, the bits that make registers

        # Each gate that depends on an edge gets a twin, in which the tests are true.
        self.twins = {net: Net(f"{net.key}_edge", net.width) for net in self.edges}
        for net, twin in self.twins.items():
            cell = self.drivers[net]
            inputs = [self.twins.get(operand, operand) for operand in cell.inputs]
            if cell.kind in _EDGES:
                cell, inputs = replace(cell, kind="$const_UB32", parameters=[1]), []
            circuit.cells.append(replace(cell, inputs=inputs, outputs=[twin]))

    def convert(self, holder: Cell) -> None:
        value, low, parts = holder.inputs[0], 0, []
        for tree, bits in itertools.groupby(self._trace(holder, value, 0, value.width, 0)):
            width = len(list(bits))
            parts.append((tree, low, width))
            low += width
        nets = []
        # Neighbours that share their clock and their reset make one register.
        for clock, group in itertools.groupby(parts, lambda part: self._clocking(holder, part[0])):
            run = list(group)
            low, width = run[0][1], sum(width for _, _, width in run)
            if clock is None:
                nets.append(self._cut(holder, value, low, width))
                continue
            test = self.edges.get(value, self.tests)[0]
            edge = self.circuit.add(clock[0], 1, test, clock[1])
            inputs = [edge, self._join(holder, [self._build(holder, *p, False) for p in run])]
            if clock[2] is not False:
                inputs.append(self._condition(holder, clock[2]))
                inputs.append(self._join(holder, [self._build(holder, *p, True) for p in run]))
            kind = "$dff" if clock[2] is False else "$adff"
            nets.append(self.circuit.add(kind, width, test, *inputs))
        holder.inputs[0] = self._join(holder, nets)

    def finish(self) -> None:
        """What still reads an edge must be a register's variable, read after its `end if`."""
        live = self.circuit.live_bits()
        for net, tests in self.edges.items():
            for cell in self.readers[net] if self._is_strobe(net) else ():
                [output, *_] = cell.outputs
                if cell.kind == "$mux2" and net not in cell.inputs[1:]:
                    if live.get(output, 0) & ~self.stored[output]:
                        raise Refused(
                            f"{tests[0].place}: a value is assigned both at this clock edge and "
                            "between edges. Assign it only under the edge test, and in a reset "
                            "that overrides the clock"
                        )
                elif output in live and not self._is_strobe(output):
                    raise Refused(
                        f"{tests[0].place}: this clock edge makes no register. "
                        "Write `if rising_edge(clk) then`, with any other condition inside"
                    )
        for test in self.tests:
            test.kind, test.parameters, test.inputs = "$const_UB32", [0], []

    def doubts(self) -> Iterator[str]:
        clocks = [cell for cell in self.circuit.cells if cell.kind in _EDGES]
        delays = {self._source(cell.inputs[0])[1]: cell for cell in clocks}
        if len(delays) > 1:
            yield (
                f"{delays[max(delays)].place}: This clock is a copy, so a simulator sees its edge "
                "later than the other's, and these registers may take values a cycle early."
            )

    def _is_strobe(self, net: Net) -> bool:
        """Whether a net is true only at an edge."""
        if net not in self.edges:
            return False
        cell = self.drivers[net]
        if cell.kind in ("$and", "$or"):
            return (any if cell.kind == "$and" else all)(map(self._is_strobe, cell.inputs))
        return cell.kind in _EDGES

    def _source(self, net: Net) -> tuple[Net, int]:
        """What a net is a copy of, and through how many assignments."""
        seen, delay = set(), 0
        while net not in seen and (cell := self.drivers.get(net)) and cell.kind in COPIES:
            seen.add(net)
            net = cell.inputs[0]
            by_port = net in self.drivers and self.drivers[net].kind == "$nop"
            delay += cell.kind in HOLDERS and not by_port
        return net, delay

    def _trace(self, holder: Cell, net: Net, low: int, high: int, shift: int) -> list[_Tree]:
        """What each of the signal's bits from `low` to `high` is between edges."""
        key = holder.outputs[0], net, low, high, shift
        if key not in self.traces:
            self.traces[key] = self._follow(holder, net, low, high, shift)
        return self.traces[key]

    def _follow(self, holder: Cell, net: Net, low: int, high: int, shift: int) -> list[_Tree]:
        cell = self.drivers.get(net)
        if cell is holder and shift == 0:
            return [_Bits(net, 0, "kept")] * (high - low)
        plain: list[_Tree] = [_Bits(net, shift, "set")] * (high - low)
        if cell is None or low >= high:
            return plain
        if cell.kind == "$mux2":
            idle = self._trace(holder, cell.inputs[1], low, high, shift)
            if self._is_strobe(cell.inputs[0]):
                for bit, tree in enumerate(idle):
                    if all(leaf.role != "set" for leaf in _leaves(tree)):
                        plain[bit] = _Bits(net, shift, "clocked")
                        self.stored[net] |= 1 << low + bit + shift
                return plain
            pairs = zip(idle, self._trace(holder, cell.inputs[2], low, high, shift), strict=True)
            for bit, pair in enumerate(pairs):
                if any(isinstance(tree, _Choice) or tree.role != "set" for tree in pair):
                    plain[bit] = _Choice(cell.inputs[0], *pair)
        elif cell.kind == "$extract" or cell.kind.startswith("$concat"):
            plain = []
            for piece, by in routes(cell):
                start, stop = max(low, -shift - by), min(high, piece.width - shift - by)
                plain += self._trace(holder, piece, start, stop, shift + by)
        return plain

    def _clocking(self, holder: Cell, tree: _Tree) -> tuple[str, Net, "_Reset"] | None:
        """The edge, the clock and the reset condition of some bits, if they are a register."""
        leaves = _leaves(tree)
        clocked = [leaf.net for leaf in leaves if leaf.role == "clocked"]
        values = [Gates(self.drivers).constant(leaf.net) for leaf in leaves if leaf.role == "set"]
        if not clocked and (len(values) == len(leaves) or None in values):
            return None
        tests = [test for net in clocked for test in self.edges[net]]
        first, *others = tests or self.edges.get(holder.inputs[0], self.tests)[:1]
        clock = self._source(first.inputs[0])[0]
        for test in others:
            if test.kind != first.kind or self._source(test.inputs[0])[0] != clock:
                raise Refused(f"{test.place}: a register has a second clock edge; use only one")
        return first.kind, first.inputs[0], _reset(tree)

    def _condition(self, holder: Cell, reset: "_Reset") -> Net:
        if isinstance(reset, bool):
            return self.circuit.add("$const_UB32", 1, holder, parameter=int(reset))
        select, low, high = reset
        if (low, high) == (False, True):
            return select
        sides = self._condition(holder, low), self._condition(holder, high)
        return self.circuit.add("$mux2", 1, holder, select, *sides)

    def _build(self, holder: Cell, tree: _Tree, low: int, width: int, in_reset: bool) -> Net:
        """The value of some bits in a reset, or else after an edge."""
        if isinstance(tree, _Bits):
            net = tree.net if in_reset else self.twins.get(tree.net, tree.net)
            return self._cut(holder, net, low + tree.shift, width)
        sides = [
            self._build(holder, side, low, width, in_reset)
            for side in (tree.low, tree.high)
            if any((leaf.role == "set") == in_reset for leaf in _leaves(side))
        ]
        if len(sides) == 1:
            return sides[0]
        select = tree.select if in_reset else self.twins.get(tree.select, tree.select)
        return self.circuit.add("$mux2", width, holder, select, *sides)

    def _cut(self, holder: Cell, net: Net, low: int, width: int) -> Net:
        if width == net.width:
            return net
        return self.circuit.add("$extract", width, holder, net, parameter=low)

    def _join(self, holder: Cell, nets: list[Net]) -> Net:
        if len(nets) == 1:
            return nets[0]
        return self.circuit.add("$concatn", sum(net.width for net in nets), holder, *nets[::-1])


_Reset = bool | tuple[Net, "_Reset", "_Reset"]


def _reset(tree: _Tree) -> _Reset:
    """When a tree sets its bit: never, always, or as a net chooses."""
    if isinstance(tree, _Bits):
        return tree.role == "set"
    low, high = _reset(tree.low), _reset(tree.high)
    return low if low == high else (tree.select, low, high)
