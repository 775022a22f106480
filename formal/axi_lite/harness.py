"""The circuit that SymbiYosys is given for an AXI4-Lite peripheral."""

from lightsout.design.bus.axi_lite import AxiLitePeripheral
from lightsout.formal.axi_lite.covers import covers
from lightsout.formal.axi_lite.invariants import invariants
from lightsout.formal.axi_lite.monitor import AxiLiteMonitor
from lightsout.formal.bus import invariants as of_registers
from lightsout.formal.bus.monitor import BusMonitor
from lightsout.formal.harness import Harness, reset_probe


def harness(dut: AxiLitePeripheral) -> Harness:
    """The host may do anything in any cycle, even withdraw a request."""
    registers, core = dut._peripheral._registers, dut._peripheral._core
    behind = BusMonitor(registers.wb, dut.irq, core, reset_probe(core), registers.identity.rows)
    monitor = AxiLiteMonitor(dut.s_axil, behind)
    known = invariants(dut, monitor) | of_registers.invariants(registers, behind)
    return Harness(dut, monitor, known, lambda m: covers(m, monitor))
