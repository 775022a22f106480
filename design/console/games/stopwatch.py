"""Times a search."""

from fractions import Fraction

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

READING = data.ArrayLayout(4, 7)
"""Decimal digits, the tenths of a microsecond first."""


class Stopwatch(wiring.Component):
    """Counts time in decimal, to the nearest 0.1 µs. It stops just short of 1 s."""

    clear: In(1)  # back to 0
    runs: In(1)  # this cycle is counted
    reading: Out(READING)  # the time so far

    def __init__(self, hertz: int) -> None:
        if hertz < 10**7:
            raise ValueError(f"the clock must be 10 MHz or more, not {hertz!r} Hz")
        self.tenths = Fraction(10**7, hertz)  # in a cycle
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m, (step, whole) = Module(), self.tenths.as_integer_ratio()
        rest = Signal(range(whole))  # the time not yet counted, in 1/`whole` of a tenth
        nines, ticks = Cat(digit == 9 for digit in self.reading), rest + step >= whole
        with m.If(self.clear):
            m.d.sync += [rest.eq(whole // 2), self.reading.eq(0)]
        with m.Elif(self.runs & ~nines.all()):
            m.d.sync += rest.eq(rest + step - Mux(ticks, whole, 0))
            for place, digit in enumerate(self.reading):
                with m.If(ticks & nines[:place].all()):
                    m.d.sync += digit.eq(Mux(nines[place], 0, digit + 1))
        return m
