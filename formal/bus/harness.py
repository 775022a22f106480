"""The circuit that SymbiYosys is given for a peripheral."""

from lightsout.design.bus.peripheral import Peripheral
from lightsout.formal.bus.covers import covers
from lightsout.formal.bus.invariants import invariants
from lightsout.formal.bus.monitor import BusMonitor
from lightsout.formal.harness import Harness


def harness(peripheral: Peripheral) -> Harness:
    """Its inputs are the bus's, so the host may do anything in any cycle, even break Wishbone."""
    registers = peripheral._registers
    monitor = BusMonitor(peripheral.wb, peripheral.irq, registers.core, registers.identity.rows)
    return Harness(
        peripheral, monitor, invariants(registers, monitor), lambda m: covers(m, monitor)
    )
