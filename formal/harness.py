"""The circuit that SymbiYosys is given: a core, the monitor, and the named properties."""

from collections.abc import Callable, Mapping

from amaranth.asserts import Initial
from amaranth.hdl import Assert, Assume, Cover, Module, ResetSignal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from lightsout.formal.covers import covers
from lightsout.formal.handshake import HandshakeMonitor

Named = Mapping[str, Value]
Invariants = Callable[[HandshakeMonitor], Named]


class Harness(wiring.Component):
    """Its inputs are the core's, so the solver may choose them anew in every cycle."""

    def __init__(self, monitor: HandshakeMonitor, invariants: Invariants) -> None:
        self.monitor, self.invariants = monitor, invariants
        super().__init__({"valid": In(1), "board_row": In(len(monitor.solver.board_row))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.core = core = self.monitor.solver
        m.submodules.monitor = monitor = self.monitor
        m.d.comb += [core.valid.eq(self.valid), core.board_row.eq(self.board_row)]

        state(m, monitor.broken, self.invariants(monitor), covers(m, monitor))
        return m


def state(m: Module, broken: Named, invariants: Named, covers: Named) -> None:
    """Add the assumption and the properties to a harness."""

    def named(name: str) -> Module:
        # Amaranth's properties have no names, but the modules around them do.
        m.submodules[name] = module = Module()
        return module

    # The contract's one assumption: the first cycle is a reset.
    with m.If(Initial()):
        m.d.comb += Assume(ResetSignal())

    for name, is_broken in broken.items():
        named(f"rule_{name}").d.comb += Assert(~is_broken)
    for name, holds in invariants.items():
        named(f"invariant_{name}").d.comb += Assert(ResetSignal() | holds)
    for name, happens in covers.items():
        named(f"cover_{name}").d.comb += Cover(~ResetSignal() & happens)
