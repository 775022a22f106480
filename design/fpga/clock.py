"""Makes the pixel clock on an ECP5."""

from fractions import Fraction

from amaranth.hdl import ClockDomain, ClockSignal, Instance, Module, Signal, Value
from amaranth.lib import cdc


def add_pll(m: Module, source: Value, source_hertz: int, hertz: int) -> None:
    """Define the `sync` domain, which is held in reset until the PLL has locked."""
    reference, feedback, loop, output = dividers(source_hertz, hertz)
    m.domains.sync = ClockDomain()
    locked, fed_back = Signal(), Signal()
    m.submodules.pll = Instance(
        "EHXPLLL",
        a_ICP_CURRENT="12",
        a_LPF_RESISTOR="8",
        a_MFG_ENABLE_FILTEROPAMP="1",
        a_MFG_GMCREF_SEL="2",
        p_CLKI_DIV=reference,
        p_CLKFB_DIV=feedback,
        p_FEEDBK_PATH="CLKOP",
        p_CLKOP_ENABLE="ENABLED",
        p_CLKOP_DIV=loop,
        p_CLKOP_CPHASE=loop - 1,
        p_CLKOS_ENABLE="ENABLED",
        p_CLKOS_DIV=output,
        p_CLKOS_CPHASE=output - 1,
        i_RST=0,
        i_STDBY=0,
        i_CLKI=source,
        i_CLKFB=fed_back,
        o_CLKOP=fed_back,
        o_CLKOS=ClockSignal(),
        o_LOCK=locked,
    )
    m.submodules.reset = cdc.ResetSynchronizer(~locked)


def dividers(source_hertz: int, hertz: int) -> tuple[int, int, int, int]:
    """The PLL's dividers for exactly `hertz`: reference, feedback, the loop's output, and ours.

    The phase detector needs 3.125 MHz or more, the oscillator runs at 400 to 800 MHz, and an
    output gives 10 to 400 MHz.
    """
    for reference in range(1, source_hertz // 3_125_000 + 1):
        for output in range(-(-400_000_000 // hertz), 800_000_000 // hertz + 1):
            factor = Fraction(hertz * output * reference, source_hertz)
            for loop in range(2, min(128, hertz * output // 10_000_000) + 1):
                if factor % loop == 0 and factor // loop <= 80:
                    return reference, factor // loop, loop, output
    raise ValueError(f"a PLL cannot make exactly {hertz} Hz from {source_hertz!r} Hz")
