"""A UART: eight data bits, least significant first, no parity, and one stop bit."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

SMALLEST_DIVISOR = 4


class _Timed(wiring.Component):
    """A bit lasts `divisor` cycles."""

    def __init__(self, divisor: int) -> None:
        if divisor < SMALLEST_DIVISOR:
            raise ValueError(f"a bit must last at least {SMALLEST_DIVISOR} cycles, not {divisor!r}")
        self.divisor = divisor
        super().__init__()


class Receiver(_Timed):
    """Samples each bit in its middle. A bit lasts `divisor` cycles, and `rx` may be asynchronous.

    A byte comes out in the middle of its stop bit. One without a stop bit is dropped, and so is a
    start bit that does not last.
    """

    rx: In(1, init=1)  # the line, which is high when idle
    bytes: Out(stream.Signature(8, always_ready=True))  # each byte, for one cycle

    def elaborate(self, platform: object) -> Module:
        m = Module()
        line, before = Signal(init=1), Signal(init=1)
        m.submodules.synchroniser = cdc.FFSynchronizer(self.rx, line, init=1, reset_less=False)
        m.d.sync += before.eq(line)

        bits_left, timer = Signal(range(11)), Signal(range(self.divisor))
        with m.If(bits_left == 0):
            with m.If(before & ~line):  # a start bit begins; wait for its middle
                m.d.sync += [bits_left.eq(10), timer.eq(self.divisor // 2 - 1)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Else():
            m.d.sync += [bits_left.eq(bits_left - 1), timer.eq(self.divisor - 1)]
            m.d.sync += self.bytes.payload.eq(Cat(self.bytes.payload[1:], line))
            m.d.comb += self.bytes.valid.eq((bits_left == 1) & line)
            with m.If((bits_left == 10) & line):  # no start bit, but a glitch
                m.d.sync += bits_left.eq(0)
        return m


class Transmitter(_Timed):
    """A bit lasts `divisor` cycles, and a stop bit one cycle more."""

    bytes: In(stream.Signature(8))  # the bytes to send
    tx: Out(1, init=1)  # the line, which is high when idle

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bits_left, timer, bits = Signal(range(11)), Signal(range(self.divisor)), Signal(8)
        m.d.comb += self.bytes.ready.eq(bits_left == 0)
        with m.If(bits_left == 0):
            with m.If(self.bytes.valid):
                m.d.sync += [self.tx.eq(0), bits.eq(self.bytes.payload)]
                m.d.sync += [bits_left.eq(10), timer.eq(self.divisor - 1)]
        with m.Elif(timer != 0):
            m.d.sync += timer.eq(timer - 1)
        with m.Else():
            m.d.sync += [bits_left.eq(bits_left - 1), timer.eq(self.divisor - 1)]
            m.d.sync += Cat(self.tx, bits).eq(Cat(bits, 1))
        return m
