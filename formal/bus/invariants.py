"""What induction must know about the inside of the registers. These are proven, never assumed."""

from amaranth.hdl import Array, Cat, Mux, Value

from lightsout.design.bus.registers import Registers
from lightsout.design.exchange import Phase
from lightsout.formal.bus.monitor import BusMonitor

INVARIANTS = {
    "same_progress": "The registers are at the step and the row that the monitor expects.",
    "same_puzzle": "The followed row of the puzzle is stored as it was written.",
    "same_answer": "Once the core has sent the followed row of its key, that is stored as sent.",
    "same_status": "The verdict, the counters and the interrupt's bits are the monitor's.",
}


def invariants(registers: Registers, monitor: BusMonitor) -> dict[str, Value]:
    """The condition for each name in `INVARIANTS`."""
    exchange, rows, followed = registers._exchange, monitor.rows, monitor.followed_row
    row, all_in = exchange._row, (monitor.rows_in == rows)
    none_out = ~monitor.sending & (monitor.rows_out == 0)
    expected = {
        Phase.IDLE: ~monitor.running & (row == 0),
        Phase.OFFER: monitor.running & (row == monitor.rows_in) & none_out,
        Phase.WAIT: monitor.running & (row == 0) & all_in & none_out,
        Phase.COLLECT: monitor.running & (row == monitor.rows_out) & all_in & monitor.sending,
    }
    as_expected = Cat((exchange.phase == phase) & holds for phase, holds in expected.items())
    was_sent = Mux(monitor.running, monitor.rows_out > followed, monitor.solved)
    verdict = Cat(monitor.solved, monitor.unsolvable)
    ours = Cat(exchange.verdict, registers._cycles, registers._enabled, registers._pending)
    return {
        "same_progress": as_expected.any() & (row < rows) & (followed < rows),
        "same_puzzle": Array(registers._puzzle)[followed] == monitor.written,
        "same_answer": ~was_sent | (Array(registers._answer)[followed] == monitor.sent),
        "same_status": (ours == Cat(verdict, monitor.cycles, monitor.enabled, monitor.pending))
        & (registers._to_skip == monitor.to_skip)
        & Mux(monitor.running, verdict == 0, verdict != 3),
    }
