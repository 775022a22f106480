"""The circuit that SymbiYosys is given for a Lights Out core."""

from lightsout.design.lights.core import LightsOut
from lightsout.formal.covers import covers
from lightsout.formal.handshake import HandshakeMonitor
from lightsout.formal.harness import Harness
from lightsout.formal.lights.invariants import invariants


def harness(core: LightsOut) -> Harness:
    monitor = HandshakeMonitor(core, core.rows, deadline=core.rows * core.cols)
    return Harness(core, monitor, invariants(core, monitor), lambda m: covers(m, monitor))
