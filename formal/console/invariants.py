"""What induction must know about the inside of the video timing. It is proven, never assumed."""

from amaranth.hdl import Mux, Value

from lightsout.design.console.vga import Vga
from lightsout.formal.console.video import VideoMonitor

INVARIANTS = {"in_step": "The design's counters are two cycles ahead of the pins."}


def invariants(vga: Vga, monitor: VideoMonitor) -> dict[str, Value]:
    """The condition for each name in `INVARIANTS`."""
    column, line, wraps = monitor.column, monitor.line, monitor.column >= 798
    ahead = (vga._column == Mux(wraps, column - 798, column + 2)) & (column < 800) & (line < 525)
    ahead &= vga._line == Mux(wraps, Mux(line == 524, 0, line + 1), line)
    starting = (vga._column == column - 1) & (vga._column < 2) & (vga._line == 0)
    return {"in_step": Mux(monitor.locked, ahead, starting)}
