"""The circuit that SymbiYosys is given for a core between two streams."""

from lightsout.design.bus.axi_stream import AxiStreams
from lightsout.formal.harness import Harness, reset_probe
from lightsout.formal.stream.covers import covers
from lightsout.formal.stream.invariants import invariants
from lightsout.formal.stream.monitor import StreamMonitor


def harness(dut: AxiStreams) -> Harness:
    """The source and the sink may do anything in any cycle, even withdraw a beat."""
    streams, core = dut._streams, dut._streams._core
    monitor = StreamMonitor(dut.s_axis, dut.m_axis, core, reset_probe(core), streams._rows)
    return Harness(dut, monitor, invariants(streams, monitor), lambda m: covers(m, monitor))
