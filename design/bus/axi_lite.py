"""The registers behind AXI4-Lite: a front that makes a Wishbone request of each AXI one."""

import enum

from amaranth.hdl import Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.peripheral import Core, Peripheral
from lightsout.design.bus.register_map import ADDRESS_WIDTH


class AxiLite(wiring.Signature):
    """AXI4-Lite (Arm IHI 0022), 32 bits wide, with byte addresses. Directions are the host's.

    1. Each of five channels transfers in a cycle with its `valid` and its `ready` high. What is
       offered stays, unchanged, until then, and no `valid` waits for its `ready`.
    2. A write is a transfer on `aw` and one on `w`, in either order. Its reply on `b` follows both.
    3. A read is a transfer on `ar`. Its reply on `r` follows it.
    4. No output follows an input within a cycle.
    """

    def __init__(self, address_width: int) -> None:
        super().__init__(
            {
                "awaddr": Out(address_width),  # where to write
                "awprot": Out(3),  # with what privilege
                "awvalid": Out(1),
                "awready": In(1, init=1),
                "wdata": Out(32),  # what to write
                "wstrb": Out(4),  # bit n: write byte n
                "wvalid": Out(1),
                "wready": In(1, init=1),
                "bresp": In(2),  # how the write went: 0 is OKAY
                "bvalid": In(1),
                "bready": Out(1),
                "araddr": Out(address_width),  # where to read
                "arprot": Out(3),
                "arvalid": Out(1),
                "arready": In(1, init=1),
                "rdata": In(32),  # what was read
                "rresp": In(2),
                "rvalid": In(1),
                "rready": Out(1),
            }
        )


class Phase(enum.Enum):
    IDLE = 0
    WRITE = 1  # a Wishbone request stands
    READ = 2


class AxiLitePeripheral(wiring.Component):
    """Any of the cores, as an AXI4-Lite peripheral.

    It holds one write and one read at a time, and a stalled reply to either does not hold up the
    other. Every reply is OKAY. The `prot` signals and an address's two low bits are ignored.
    """

    s_axil: In(AxiLite(ADDRESS_WIDTH + 2))  # reads and writes the registers
    irq: Out(1)  # a level: an answer is pending, and its interrupt is enabled

    def __init__(self, core: Core) -> None:
        self._peripheral, self._phase = Peripheral(core), Signal(Phase, name="phase")
        self._write_address = Signal(ADDRESS_WIDTH, name="write_address")  # in words
        self._write_data = Signal(32, name="write_data")
        self._write_strobes = Signal(4, name="write_strobes")
        self._read_address = Signal(ADDRESS_WIDTH, name="read_address")
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m, axi, wb, phase = Module(), self.s_axil, self._peripheral.wb, self._phase
        m.submodules.peripheral = self._peripheral
        m.d.comb += [self.irq.eq(self._peripheral.irq), axi.bresp.eq(0), axi.rresp.eq(0)]

        def take(valid: Value, ready: Signal, *stores: object) -> None:
            # So a `ready` that is low says that its channel's register is full.
            with m.If(valid & ready):
                m.d.sync += [ready.eq(0), *stores]

        take(axi.awvalid, axi.awready, self._write_address.eq(axi.awaddr[2:]))
        take(
            axi.wvalid,
            axi.wready,
            self._write_data.eq(axi.wdata),
            self._write_strobes.eq(axi.wstrb),
        )
        take(axi.arvalid, axi.arready, self._read_address.eq(axi.araddr[2:]))
        m.d.comb += [wb.dat_w.eq(self._write_data), wb.sel.eq(self._write_strobes)]

        # A write cannot starve a read: while its reply is offered, the read gets its turn.
        with m.Switch(phase):
            with m.Case(Phase.IDLE):
                with m.If(~axi.awready & ~axi.wready & ~axi.bvalid):
                    m.d.sync += phase.eq(Phase.WRITE)
                with m.Elif(~axi.arready & ~axi.rvalid):
                    m.d.sync += phase.eq(Phase.READ)
            with m.Case(Phase.WRITE):
                m.d.comb += [
                    wb.cyc.eq(1),
                    wb.stb.eq(1),
                    wb.we.eq(1),
                    wb.adr.eq(self._write_address),
                ]
                with m.If(wb.ack):
                    m.d.sync += [phase.eq(Phase.IDLE), axi.bvalid.eq(1)]
            with m.Case(Phase.READ):
                m.d.comb += [wb.cyc.eq(1), wb.stb.eq(1), wb.adr.eq(self._read_address)]
                with m.If(wb.ack):
                    m.d.sync += [phase.eq(Phase.IDLE), axi.rvalid.eq(1), axi.rdata.eq(wb.dat_r)]

        with m.If(axi.bvalid & axi.bready):
            m.d.sync += [axi.bvalid.eq(0), axi.awready.eq(1), axi.wready.eq(1)]
        with m.If(axi.rvalid & axi.rready):
            m.d.sync += [axi.rvalid.eq(0), axi.arready.eq(1)]
        return m
