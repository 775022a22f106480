"""The circuit that SymbiYosys is given for a peripheral."""

from lightsout.design.bus.peripheral import Peripheral
from lightsout.formal.bus.covers import covers
from lightsout.formal.bus.invariants import invariants
from lightsout.formal.bus.monitor import BusMonitor
from lightsout.formal.harness import Harness, reset_probe


def harness(peripheral: Peripheral) -> Harness:
    """Its inputs are the bus's, so the host may do anything in any cycle, even break Wishbone."""
    registers, core = peripheral._registers, peripheral._core
    rows, was_running = registers.identity.rows, reset_probe(core)
    monitor = BusMonitor(peripheral.wb, peripheral.irq, core, was_running, rows)
    return Harness(
        peripheral, monitor, invariants(registers, monitor), lambda m: covers(m, monitor)
    )
