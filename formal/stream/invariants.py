"""What induction must know about the inside of `Streams`. These are proven, never assumed."""

from amaranth.hdl import Array, Cat, Value

from lightsout.design.bus.streams import Phase, Streams
from lightsout.formal.stream.monitor import SOLVED, StreamMonitor

INVARIANTS = {
    "same_progress": "The wrapper is at the step and the row that the monitor expects.",
    "same_key": "From when the core sends the followed row until it is out, it is in its place "
    "in the shift register.",
}


def invariants(streams: Streams, monitor: StreamMonitor) -> dict[str, Value]:
    """The condition for each name in `INVARIANTS`."""
    phase, row, rows, followed = streams._phase, streams._row, monitor.rows, monitor.followed_row
    beats_in, key_rows, beats_out = monitor.beats_in, monitor.key_rows, monitor.beats_out
    no_key, no_status = ~monitor.sending & (key_rows == 0), (monitor.status == 0) & (beats_out == 0)
    receiving, working = ~monitor.owed & no_key & no_status, monitor.owed & no_status
    answering = monitor.owed & (monitor.status != 0) & (monitor.status == streams._status)
    solved = monitor.status == SOLVED
    expected = {
        Phase.RECEIVE: receiving & (row == beats_in),
        Phase.DISCARD: receiving & (row == 0) & (beats_in == rows),
        Phase.WAIT: working & (row == 0) & no_key,
        Phase.COLLECT: working & (row == key_rows) & monitor.sending,
        Phase.REPORT: answering & (row == 0) & (beats_out == 0),
        Phase.SEND: answering & (row + 1 == beats_out) & solved,
    }
    as_expected = Cat((phase == each) & holds for each, holds in expected.items())

    # Rows enter at the top, and move down a place with each row that comes in or goes out.
    places = Array(streams._key.word_select(n, len(monitor.sent)) for n in range(rows))
    collected = (phase == Phase.COLLECT) & (row > followed)
    kept = solved & (row <= followed)
    return {
        "same_progress": as_expected.any() & (row < rows) & (followed < rows),
        "same_key": (~collected | (places[(rows + followed - row).as_unsigned()] == monitor.sent))
        & (~kept | (places[(followed - row).as_unsigned()] == monitor.sent)),
    }
