"""The handshake of a Sudoku core, which has no deadline, and may have the input `more`."""

from typing import Any

from amaranth.hdl import Module, Signal, Value

from lightsout.formal import covers as common
from lightsout.formal.handshake import HandshakeMonitor, Phase
from lightsout.formal.monitor import ever, past

COVERS = {
    "asked": "After a key, more is high, and done comes again.",
    "ignored": "More is high after a done without a key, and the core stays ready.",
    "row_first": "After a key, a row comes together with more, and is taken.",
}


class SudokuMonitor(HandshakeMonitor):
    """The rules are the same. After a key, `more` stands for a last row: `done` is due again."""

    def __init__(self, dut: Any, rows: int) -> None:
        super().__init__(dut, rows)
        self.may_ask = Signal()  # a key has gone out, and neither a row nor `more` has come since

    def _follow(self, m: Module) -> None:
        super()._follow(m)
        if hasattr(self.dut, "more"):
            with m.If((self.phase == Phase.SEND) & (self.row == self.rows - 1)):
                m.d.sync += self.may_ask.eq(1)
            with m.Elif(self.may_ask & self.dut.valid):
                m.d.sync += self.may_ask.eq(0)
            with m.Elif(self.may_ask & self.dut.more):
                m.d.sync += [self.may_ask.eq(0), self.phase.eq(Phase.WAIT)]


def covers(m: Module, monitor: SudokuMonitor) -> dict[str, Value]:
    """Those of `formal/covers.py` for a plain core, and those in `COVERS` for one with `more`."""
    dut = monitor.dut
    if not hasattr(dut, "more"):
        return common.covers(m, monitor)
    asks = dut.more & ~dut.valid
    return {
        "asked": ever(m, monitor.may_ask & asks) & dut.done,
        "ignored": past(m, past(m, dut.done & ~dut.solvable) & asks) & dut.ready,
        "row_first": past(m, monitor.may_ask & dut.more & dut.valid) & (monitor.row == 1),
    }
