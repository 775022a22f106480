"""Makes the pixel clock on an ECP5."""

from dataclasses import dataclass

from amaranth.hdl import ClockDomain, ClockSignal, Const, Instance, Module, Signal, Value
from amaranth.lib import cdc

# The data sheet's limits, in hertz. `ecppll` lets the phase detector go down to 3.125 MHz, but a
# PLL that is run below its limit may never report a lock.
_SLOWEST_DETECTOR = 10_000_000
_SLOWEST_OSCILLATOR, _FASTEST_OSCILLATOR = 400_000_000, 800_000_000
_BEST_OSCILLATOR = 600_000_000  # as far as can be from both
_LARGEST_DIVIDER = 128

_BETWEEN = 30_000_000  # between two PLLs: a divisor of both 24 × 25 MHz and 25 × 25.2 MHz


@dataclass(frozen=True)
class Dividers:
    """A PLL multiplies its source by `loop / (reference * output)`."""

    reference: int  # from the source to the phase detector
    loop: int  # from the oscillator to CLKOP, which goes back to the phase detector
    output: int  # from the oscillator to CLKOS, which is the clock that is wanted


def add_plls(m: Module, source: Value, source_hertz: int, hertz: int) -> None:
    """Define the `sync` domain, which is held in reset until every PLL has locked."""
    clock, steady = source, Const(1)
    for number, dividers in enumerate(_chain(source_hertz, hertz)):
        # A PLL waits in reset until its own source is steady.
        clock, locked = _add_pll(m, f"pll{number}", dividers, clock, reset=~steady)
        steady &= locked
    m.domains.sync = ClockDomain()
    m.d.comb += ClockSignal().eq(clock)
    m.submodules.reset = cdc.ResetSynchronizer(~steady)


def _add_pll(
    m: Module, name: str, dividers: Dividers, source: Value, reset: Value
) -> tuple[Signal, Signal]:
    """Returns its clock, and whether it has locked."""
    clock, locked, fed_back = (Signal(name=f"{name}_{end}") for end in ("clock", "locked", "loop"))
    m.submodules[name] = Instance(
        "EHXPLLL",
        a_ICP_CURRENT="12",
        a_LPF_RESISTOR="8",
        a_MFG_ENABLE_FILTEROPAMP="1",
        a_MFG_GMCREF_SEL="2",
        p_PLLRST_ENA="ENABLED",
        p_CLKI_DIV=dividers.reference,
        p_CLKFB_DIV=1,
        p_FEEDBK_PATH="CLKOP",
        p_CLKOP_ENABLE="ENABLED",
        p_CLKOP_DIV=dividers.loop,
        p_CLKOP_CPHASE=dividers.loop - 1,
        p_CLKOS_ENABLE="ENABLED",
        p_CLKOS_DIV=dividers.output,
        p_CLKOS_CPHASE=dividers.output - 1,
        i_RST=reset,
        i_STDBY=0,
        i_CLKI=source,
        i_CLKFB=fed_back,
        o_CLKOP=fed_back,
        o_CLKOS=clock,
        o_LOCK=locked,
    )
    return clock, locked


def _chain(source_hertz: int, hertz: int) -> list[Dividers]:
    """One PLL if that can make exactly `hertz`, or else two in a row."""
    if only := _dividers(source_hertz, hertz):
        return [only]
    first, second = _dividers(source_hertz, _BETWEEN), _dividers(_BETWEEN, hertz)
    if first and second:
        return [first, second]
    raise ValueError(f"the PLLs cannot make exactly {hertz} Hz from {source_hertz!r} Hz")


def _dividers(source_hertz: int, hertz: int) -> Dividers | None:
    """Those with the fastest phase detector, if any are within the limits."""
    outputs = [
        output
        for output in range(1, _LARGEST_DIVIDER + 1)
        if _SLOWEST_OSCILLATOR <= hertz * output <= _FASTEST_OSCILLATOR
    ]
    outputs.sort(key=lambda output: abs(hertz * output - _BEST_OSCILLATOR))
    for reference in range(1, source_hertz // _SLOWEST_DETECTOR + 1):
        for output in outputs:
            loop, remainder = divmod(hertz * output * reference, source_hertz)
            if not remainder:
                return Dividers(reference, loop, output)
    return None
