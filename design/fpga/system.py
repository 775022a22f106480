"""All the gateware between a board's pins, without anything that belongs to one make of FPGA."""

from collections.abc import Sequence

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.peripheral import Core, identity
from lightsout.design.bus.register_map import ADDRESS_WIDTH
from lightsout.design.bus.registers import Registers
from lightsout.design.console.console import PINS, Console
from lightsout.design.link.bridge import Bridge
from lightsout.design.socket import Splitter, plug


class System(wiring.Component):
    """Cores behind their registers, and a serial link on which a bit lasts `divisor` cycles.

    The registers of core `n` begin at word `256 * n`. All words after the last core's read as 0.
    With a `console`, the cores must be Lights Out and then Sudoku. The console and the registers
    take turns to use each.
    """

    def __init__(self, cores: Sequence[Core], divisor: int, console: bool = False) -> None:
        if console and len(cores) != 2:
            raise ValueError(f"the console needs both cores, not {len(cores)}")
        self.cores, self.divisor, self.console = cores, divisor, console
        serial = {
            "rx": In(1, init=1),  # the serial line from the computer
            "tx": Out(1, init=1),  # the serial line to it
        }
        super().__init__(serial | (PINS if console else {}))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.bridge = bridge = Bridge(self.divisor)
        m.d.comb += [bridge.rx.eq(self.rx), self.tx.eq(bridge.tx)]

        if self.console:
            m.submodules.console = console = Console()
            for name in PINS:
                wiring.connect(m, getattr(console, name), wiring.flipped(getattr(self, name)))

        host = bridge.wb
        m.d.comb += host.ack.eq(host.cyc & host.stb)  # where there is no core
        for slot, core in enumerate(self.cores):
            m.submodules[f"registers{slot}"] = registers = Registers(identity(core))
            socket = registers.core
            if self.console:
                m.submodules[f"splitter{slot}"] = splitter = Splitter(len(core.board_row))
                wiring.connect(m, socket, splitter.users[0])
                wiring.connect(m, [console.lights, console.sudoku][slot], splitter.users[1])
                socket = splitter.core
            plug(m, core, socket, f"core{slot}")

            for name in ("stb", "we", "adr", "sel", "dat_w"):
                m.d.comb += getattr(registers.wb, name).eq(getattr(host, name))
            with m.If(host.adr[ADDRESS_WIDTH:] == slot):
                m.d.comb += registers.wb.cyc.eq(host.cyc)
                m.d.comb += [host.ack.eq(registers.wb.ack), host.dat_r.eq(registers.wb.dat_r)]
        return m
