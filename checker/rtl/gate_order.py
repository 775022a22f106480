"""Puts a lowered module's gates in order, and refuses loops, latches and stray clocks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from lightsout.checker.rtl.cells import Latch, Lowering
from lightsout.checker.rtl.operators import Operators, Word
from lightsout.checker.rtl.ports import CLOCK, RESET
from lightsout.toolchain import smt
from lightsout.toolchain.errors import OutOfTime, Refused
from lightsout.toolchain.gates.netlist import Builder, Netlist, Op, Wire, flat
from lightsout.toolchain.gates.reader import X

_Z3_SECONDS = 5


def to_netlist(
    lowering: Lowering, inputs: Mapping[str, Word], outputs: Mapping[str, Word], clock: str
) -> tuple[Netlist, list[str]]:
    """The logic that can affect the outputs, and those of its registers that reset asynchronously.

    `clock` is the designer's name for the input `CLOCK`.
    """
    wires = {name: lowering.read(wire["bits"]) for name, wire in lowering.named.items()}
    order = _Order(lowering)
    whole = replace(
        order.gates.netlist,
        inputs={name: order.nets(word) for name, word in inputs.items()},
        outputs={name: order.nets(word) for name, word in outputs.items()},
        registers={name: order.nets(r.state) for name, r in lowering.registers.items()},
        next_state={name: order.nets(r.following) for name, r in lowering.registers.items()},
        wires={name: order.nets(word) for name, word in wires.items()},
    )
    live = whole.cone(flat(whole.outputs), through_registers=True)
    for leaf, complaint in order.faults.items():
        if leaf in live:
            raise Refused(complaint)
    _check_clocks(order, whole, clock)
    kept = [name for name, word in whole.registers.items() if live.intersection(word)]
    forced = [name for name in kept if lowering.registers[name].forcing]
    for name in forced:
        cone = whole.cone(order.nets(lowering.registers[name].forcing))
        for port, word in whole.inputs.items():
            if port != RESET and cone.intersection(word):
                place = lowering.registers[name].place
                raise Refused(f"{place}the asynchronous reset of {name} depends on {port}")
    _check_latches(order, whole, live)
    if whole.inputs[CLOCK][0] in live:
        raise Refused(f"the clock {clock} is used as data")
    return _extract(whole, kept, sorted(order.unknowns & live)), forced


class _Order:
    """Copies a lowered module's gates, each after its operands."""

    def __init__(self, lowering: Lowering) -> None:
        self.lowering, self.gates = lowering, Operators()
        self.unknowns: set[int] = set()
        self.faults: dict[int, str] = {}  # leaves that no output may depend on, and why
        self._copies = {0: 0, 1: 1}
        self._loops: dict[int, tuple[int, list[int]]] = {}  # a net: its old value, and its loop

    def nets(self, word: Sequence[Wire]) -> list[int]:
        return [self.net(wire.net) for wire in word]

    def net(self, root: int) -> int:
        path = {root: None}
        while root not in self._copies:
            net = next(reversed(path))
            op, operands = self._gate(net)
            copies = []
            for position, operand in enumerate(operands):
                if operand in self._copies:
                    copies.append(self._copies[operand])
                elif op is Op.MUX and position and copies[0] == position - 1:
                    copies.append(0)  # a constant selects the other side
                elif operand in path:
                    copies.append(self._cut([*path][[*path].index(operand) :]))
                else:
                    path[operand] = None
                    break
            else:
                self._copies[net] = self._copy(net, op, copies)
                del path[net]
        return self._copies[root]

    def latches(self) -> list[Latch]:
        """Those that Yosys inferred, and the loops that are ones. Names may be left empty."""
        latches = [
            replace(latch, held=self.net(latch.held), output=self.net(latch.output))
            for latch in self.lowering.latches
        ]
        loops = self._loops.items()
        return latches + [Latch(held, self._copies[net], "", "") for net, (held, _) in loops]

    def describe(self, latch: Latch) -> tuple[str, str]:
        """A latch's name and place."""
        for held, loop in self._loops.values():
            if held == latch.held:
                names, place = self.lowering.signals(loop)
                return " and ".join(names), place
        return latch.name, latch.place

    def _gate(self, net: int) -> tuple[Op, tuple[int, ...]]:
        if net in self.lowering.links:
            return Op.LEAF, (self.lowering.links[net],)
        return self.lowering.gates.netlist.gates[net]

    def _copy(self, net: int, op: Op, operands: list[int]) -> int:
        if op is not Op.LEAF:
            return self.gates.gate(op, *(operands if op is Op.MUX else sorted(operands))).net
        if operands:
            return operands[0]
        leaf = self.gates.leaf().net
        if net in self.lowering.gates.unknowns:
            self.unknowns.add(leaf)
        if net in self.lowering.conflicts:
            self.faults[leaf] = self.lowering.conflicts[net]
        return leaf

    def _cut(self, loop: list[int]) -> int:
        """A variable that some branch leaves unassigned reads itself. Any other loop is refused."""
        steps = zip(loop, loop[1:] + loop[:1], strict=True)
        muxes = [(n, after) for n, after in steps if n not in self.lowering.links]
        if not muxes or not all(
            n in self.lowering.branches and self._gate(n)[1][0] != after for n, after in muxes
        ):
            names, place = self.lowering.signals(loop)
            chain = ", which depends on ".join([*names[1:8], *names[:1]])
            detail = f": {names[0]} depends on {chain}" if names else ""
            complaint = f"{place}the design has a combinational loop{detail}"
            if muxes:
                raise Refused(complaint)
            # A variable that only a dead branch assigns is its own driver, and is seldom read.
            leaf = self.gates.leaf().net
            self.faults[leaf] = complaint
            return leaf
        if loop[0] not in self._loops:
            self._loops[loop[0]] = self.gates.leaf().net, []
        self._loops[loop[0]][1].extend(loop)
        return self._loops[loop[0]][0]


def _check_clocks(order: _Order, whole: Netlist, clock: str) -> None:
    [rising] = whole.inputs[CLOCK]
    for name, register in order.lowering.registers.items():
        net = order.net(register.clock.net)
        if net == rising:
            continue
        if whole.gates[net] == (Op.NOT, (rising,)):
            fault = f"the falling edge of {clock}"
        elif rising in whole.cone([net]):
            fault = "a gated clock"
        else:
            fault = "a second clock"
        raise Refused(
            f"{register.place}{name} is clocked by {fault}; "
            f"every register must use the rising edge of {clock}"
        )


def _check_latches(order: _Order, whole: Netlist, live: set[int]) -> None:
    """Refuse a latch that can hold a value."""
    latches = [latch for latch in order.latches() if latch.held in live]
    conditions = _holding(order.gates, whole, live, latches) if latches else {}
    for condition, held in conditions.items():
        if may_be_high(whole, condition):
            name, place = order.describe(next(x for x in latches if x.held == held))
            raise Refused(
                f"{place}{name or 'a signal'} is a latch: it keeps its value when no branch "
                "assigns it. Give it a default value, or clock it"
            )


def _holding(
    gates: Operators, whole: Netlist, live: set[int], latches: Sequence[Latch]
) -> dict[int, int]:
    """Each condition under which an old value is used, with one such value."""
    shows = {latch.held: (gates.true, latch.held) for latch in latches}
    used = {latch.output for latch in latches} | {*flat(whole.outputs), *flat(whole.next_state)}
    for net in sorted(live):
        op, operands = whole.gates[net]
        used.update(operands[:1] if op is Op.MUX else operands)
        if op is Op.MUX and (operands[1] in shows or operands[2] in shows):
            high, low = (shows.get(operand, (gates.false, 0)) for operand in operands[1:])
            shows[net] = Wire(gates, operands[0]).ite(high[0], low[0]), high[1] or low[1]
    outputs = {latch.output: latch.held for latch in latches}
    conditions: dict[int, int] = {}
    for net in sorted(used & shows.keys()):
        conditions.setdefault(shows[net][0].net, outputs.get(net, shows[net][1]))
    return conditions


def may_be_high(netlist: Netlist, condition: int) -> bool:
    """False only if a net is surely never 1."""
    builder = Builder()
    builder.netlist = netlist
    try:
        return smt.satisfy(Wire(builder, condition), _Z3_SECONDS) is not None
    except OutOfTime:
        return True


def _extract(whole: Netlist, registers: Sequence[str], unknowns: Sequence[int]) -> Netlist:
    """A netlist with only some registers and unknowns, and the wires that need no others."""
    builder = Builder()
    copies = {0: builder.false, 1: builder.true}
    inputs = {name: word for name, word in whole.inputs.items() if name != CLOCK}
    for name, word in (inputs | ({X: list(unknowns)} if unknowns else {})).items():
        copies.update(zip(word, builder.input(name, len(word)), strict=True))
    for name in registers:
        word = whole.registers[name]
        copies.update(zip(word, builder.register(name, len(word)), strict=True))

    lost = {*whole.inputs[CLOCK], *flat(whole.registers)} - copies.keys()
    for net, (_, operands) in enumerate(whole.gates):
        if not lost.isdisjoint(operands):
            lost.add(net)
    wires = {name: word for name, word in whole.wires.items() if lost.isdisjoint(word)}

    def copy(words: Iterable[Sequence[int]]) -> None:
        for net in sorted(whole.cone(net for word in words for net in word) - copies.keys()):
            op, operands = whole.gates[net]
            nets = [copies[operand].net for operand in operands]
            nets = nets if op is Op.MUX else sorted(nets)
            copies[net] = builder.gate(op, *nets) if op else builder.false

    copy([*whole.outputs.values(), *(whole.next_state[name] for name in registers)])
    copy(wires.values())
    for name in registers:
        builder.drive(name, [copies[net] for net in whole.next_state[name]])
    builder.netlist.wires.update(builder.netlist.registers)
    builder.netlist.wires.update({n: [copies[net].net for net in w] for n, w in wires.items()})
    return builder.finish({n: [copies[net] for net in w] for n, w in whole.outputs.items()})
