"""The registers between a Wishbone host and a core's socket."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus import register_map as regs
from lightsout.design.bus.register_map import Identity, Register
from lightsout.design.bus.wishbone import Wishbone
from lightsout.design.exchange import Exchange, Phase, PuzzleVerdict
from lightsout.design.socket import Socket


class Registers(wiring.Component):
    """Implements `register_map.py`.

    Every request is answered in its second cycle, whatever the core is doing. A read gives what
    the register held in the first. Unused addresses and bits read as 0, and ignore writes.
    """

    def __init__(self, identity: Identity) -> None:
        self.identity, rows, width = identity, identity.rows, identity.row_width
        self._exchange = Exchange(rows, width)
        self._puzzle = [Signal(width, name=f"puzzle{n}") for n in range(rows)]
        self._answer = [Signal(width, name=f"answer{n}", reset_less=True) for n in range(rows)]
        self._cycles = Signal(32, name="cycles")
        skip = regs.CONTROL.fields["skip"]
        self._to_skip = Signal(skip.width, name="to_skip") if identity.enumerates else Const(0)
        self._enabled, self._pending = Signal(name="enabled"), Signal(name="pending")
        super().__init__(
            {
                "wb": In(Wishbone(regs.ADDRESS_WIDTH)),  # from the host
                "irq": Out(1),  # a level: an answer is pending, and its interrupt is enabled
                "core": In(Socket(width)),  # the core's handshake and reset
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, wb = Module(), self.wb
        m.submodules.exchange = exchange = self._exchange
        wiring.connect(m, exchange.core, wiring.flipped(self.core))
        busy = exchange.phase != Phase.IDLE

        second_cycle = Signal()
        m.d.sync += second_cycle.eq(wb.cyc & wb.stb & ~second_cycle)
        m.d.comb += wb.ack.eq(wb.cyc & wb.stb & second_cycle)

        def written(address: int, bit: int) -> Value:
            return wb.ack & wb.we & (wb.adr == address) & wb.sel[bit // 8]

        def set_to_1(register: Register, field: str) -> Value:
            bit = register.fields[field].low
            return written(register.address, bit) & wb.dat_w[bit]

        m.d.comb += [
            exchange.start.eq(set_to_1(regs.CONTROL, "start") & ~busy),
            exchange.abort.eq(set_to_1(regs.CONTROL, "abort")),
            exchange.puzzle.eq(Cat(self._puzzle)),
            self.irq.eq(self._enabled & self._pending),
        ]

        for address, word in self._words(regs.PUZZLE, self._puzzle).items():
            for low in range(0, len(word), 8):
                with m.If(written(address, low) & ~busy):
                    m.d.sync += word[low : low + 8].eq(wb.dat_w[low : low + 8])
        for row, arrives in zip(self._answer, exchange.store, strict=True):
            with m.If(arrives):
                m.d.sync += row.eq(exchange.key_row)

        bit = regs.IRQ_ENABLE.fields["done"].low
        with m.If(written(regs.IRQ_ENABLE.address, bit)):
            m.d.sync += self._enabled.eq(wb.dat_w[bit])
        # An answer that comes just as the bit is cleared still gets its interrupt.
        with m.If(exchange.ending | set_to_1(regs.IRQ_PENDING, "done")):
            m.d.sync += self._pending.eq(exchange.ending)
        skipping = (exchange.phase == Phase.COLLECT) & exchange.skip
        with m.If(((exchange.phase == Phase.WAIT) | skipping) & ~self._cycles.all()):
            m.d.sync += self._cycles.eq(self._cycles + 1)
        with m.If(exchange.start | exchange.abort):
            m.d.sync += [self._cycles.eq(0), self._pending.eq(0)]

        m.d.comb += exchange.skip.eq(self._to_skip != 0)
        if self.identity.enumerates:
            selected = wb.dat_w & Cat(lane.replicate(8) for lane in wb.sel)
            with m.If(exchange.abort):
                m.d.sync += self._to_skip.eq(0)
            with m.Elif(exchange.start):
                m.d.sync += self._to_skip.eq(selected[regs.CONTROL.fields["skip"].bits])
            with m.Elif(exchange.skip & exchange.store[-1]):
                m.d.sync += self._to_skip.eq(self._to_skip - 1)

        m.d.sync += wb.dat_r.eq(0)
        with m.Switch(wb.adr):
            for address, word in self._readable(busy, exchange.verdict).items():
                with m.Case(address):
                    m.d.sync += wb.dat_r.eq(word)
        return m

    def _readable(self, busy: Value, verdict: Value) -> dict[int, Value]:
        """What each address reads as."""
        id, shape = self.identity.pack()
        answer = self._words(regs.ANSWER, self._answer)
        return {
            regs.ID.address: Const(id),
            regs.SHAPE.address: Const(shape),
            regs.STATUS.address: regs.STATUS.pack(result=verdict, busy=busy, to_skip=self._to_skip),
            regs.CYCLES.address: self._cycles,
            regs.IRQ_ENABLE.address: regs.IRQ_ENABLE.pack(done=self._enabled),
            regs.IRQ_PENDING.address: regs.IRQ_PENDING.pack(done=self._pending),
            **self._words(regs.PUZZLE, self._puzzle),
            **{at: Mux(verdict == PuzzleVerdict.SOLVED, word, 0) for at, word in answer.items()},
        }

    def _words(self, register: Register, rows: list[Signal]) -> dict[int, Value]:
        """The part of a row that each address of an array stands for."""
        return {
            register.address + place: row[bits]
            for number, row in enumerate(rows)
            for place, bits in self.identity.places(number).items()
        }
