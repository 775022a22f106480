"""Things that must be able to happen. A rule whose trigger never occurs would hold for nothing."""

from amaranth.asserts import Initial
from amaranth.hdl import Module, ResetSignal, Signal, Value

from lightsout.formal.handshake import HandshakeMonitor, Phase

COVERS = {
    "solvable": "A solvable board gets done and its whole key, and the core is ready again.",
    "unsolvable": "An unsolvable board gets done and no key, and the core is ready again.",
    "back_to_back": "A key is followed at once by another board, which is answered.",
    "gaps": "A board with gaps between its rows is answered.",
    "reset_while_receiving": "A reset comes between the rows of a board.",
    "reset_while_waiting": "A reset comes in the cycle of done.",
    "reset_while_sending": "A reset comes in the middle of a key.",
}


def past(m: Module, event: Value) -> Signal:
    """A value as it was in the cycle before, or 0 after a reset."""
    happened = Signal(len(event))
    m.d.sync += happened.eq(event)
    return happened


def ever(m: Module, event: Value) -> Signal:
    """Whether something has happened since the last reset."""
    happened = Signal()
    m.d.sync += happened.eq(happened | event)
    return happened


def covers(m: Module, monitor: HandshakeMonitor) -> dict[str, Value]:
    """The condition for each name in `COVERS`. The history that they need is added to `m`."""
    solver, reset = monitor.solver, ResetSignal()
    receiving, waiting, sending = (monitor.phase == phase for phase in Phase)
    midway = monitor.row != 0

    def reset_during(event: Value) -> Value:
        # This must outlive the reset, and must not count the state in which the core powers up.
        happened = Signal(reset_less=True)
        m.d.sync += happened.eq(reset & event & ~Initial())
        return happened & solver.ready

    gap = receiving & midway & ~solver.valid
    key_sent = receiving & past(m, sending) & ever(m, sending & (solver.key_row != 0))
    return {
        "solvable": key_sent & solver.ready,
        "unsolvable": past(m, solver.done & ~solver.solvable) & solver.ready,
        "back_to_back": ever(m, key_sent & solver.valid) & ~ever(m, gap) & solver.done,
        "gaps": ever(m, gap & past(m, gap)) & solver.done,
        "reset_while_receiving": reset_during(receiving & midway),
        "reset_while_waiting": reset_during(waiting),
        "reset_while_sending": reset_during(sending & midway),
    }
