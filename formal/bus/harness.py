"""The circuit that SymbiYosys is given for a peripheral."""

from amaranth.hdl import Cat, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.peripheral import Peripheral
from lightsout.formal.bus.covers import covers
from lightsout.formal.bus.invariants import invariants
from lightsout.formal.bus.monitor import RULES, BusMonitor
from lightsout.formal.harness import state


class BusHarness(wiring.Component):
    """Its inputs are the bus's, so the host may do anything in any cycle, even break Wishbone."""

    def __init__(self, peripheral: Peripheral) -> None:
        self.peripheral, rows = peripheral, peripheral._registers.identity.rows
        wb = peripheral.signature.members["wb"]
        super().__init__({"wb": wb, "any_row": In(range(rows)), "broken": Out(len(RULES))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.peripheral = peripheral = self.peripheral
        registers = peripheral._registers
        m.submodules.monitor = monitor = BusMonitor(
            peripheral.wb, peripheral.irq, registers.core, registers.identity.rows
        )
        wiring.connect(m, wiring.flipped(self.wb), peripheral.wb)
        m.d.comb += [monitor.any_row.eq(self.any_row), self.broken.eq(Cat(monitor.broken.values()))]
        state(m, monitor.broken, invariants(registers, monitor), covers(m, monitor))
        return m
