"""The rules of playing Lights Out."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.layout import Button
from lightsout.design.exchange import Exchange, PuzzleVerdict
from lightsout.design.socket import Socket

_DEALS = {Button.RANDOM_5: 5, Button.RANDOM_10: 10}


class LightsGame(wiring.Component):
    """A `click` presses the light `pointed` at, or in `setup` toggles it alone.

    Lights are numbered row by row from the top left. A random board is that many different presses,
    so it is solvable, and never dark. After `SOLVE` the core is asked again at every press, so the
    `marks` are always a shortest key for the board as it stands. The first board is random.
    """

    core: In(Socket(5))  # the core that finds the presses
    button: In(Button)  # the button that is clicked in this cycle, if any
    pointed: In(range(25))  # the light under the pointer
    click: In(1)  # that light is clicked
    lights: Out(25)  # the board
    marks: Out(25)  # the lights to press, while `helping`
    setup: Out(1)  # a click toggles one light only
    helping: Out(1)  # `SOLVE` was the last button
    verdict: Out(PuzzleVerdict)  # what the core says of this board

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.exchange = exchange = Exchange(5, 5)
        wiring.connect(m, exchange.core, wiring.flipped(self.core))

        # A linear-feedback shift register, x³¹ + x²⁸ + 1, that makes five new bits a cycle. It
        # never stops, so the moment of a click decides which random board is dealt.
        noise = Signal(31, init=0x2545F491)
        m.d.sync += noise.eq(Cat(noise[26:] ^ noise[23:28], noise))
        to_deal, dealt = Signal(range(11), init=5), Signal(25)

        chosen = Signal(25)  # the light that is clicked or dealt in this cycle, if any
        with m.If(to_deal != 0):
            m.d.comb += chosen.eq(1 << noise[:5] & ~dealt)
            m.d.sync += [dealt.eq(dealt | chosen), to_deal.eq(to_deal - chosen.any())]
        with m.Elif(self.click):
            m.d.comb += chosen.eq(1 << self.pointed)
        reached = Cat(Cat(chosen[other] for other in _cross(light)).any() for light in range(25))
        m.d.sync += self.lights.eq(self.lights ^ Mux(self.setup, chosen, reached))

        any_button = self.button.matches(Button.PLAY, Button.SETUP, Button.SOLVE, *_DEALS)
        with m.If(any_button):
            m.d.sync += self.setup.eq(self.button == Button.SETUP)
            m.d.sync += self.helping.eq(self.button == Button.SOLVE)
        for button, presses in _DEALS.items():
            with m.If(self.button == button):
                m.d.sync += [self.lights.eq(0), dealt.eq(0), to_deal.eq(presses)]

        key = Signal(25, reset_less=True)
        m.d.comb += exchange.abort.eq(any_button | chosen.any())
        m.d.comb += exchange.start.eq(self.helping & (exchange.verdict == PuzzleVerdict.NONE))
        for row in range(5):  # on the core's ports, the leftmost light is the top bit
            m.d.comb += exchange.puzzle[row].eq(self.lights.word_select(row, 5)[::-1])
            with m.If(exchange.store[row]):
                m.d.sync += key.word_select(row, 5).eq(exchange.key_row[::-1])
        m.d.comb += self.verdict.eq(exchange.verdict)
        m.d.comb += self.marks.eq(Mux(exchange.verdict == PuzzleVerdict.SOLVED, key, 0))
        return m


def _cross(light: int) -> list[int]:
    return [n for n in range(25) if abs(n // 5 - light // 5) + abs(n % 5 - light % 5) <= 1]
