"""What the buttons, the status and the notes say."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console import layout
from lightsout.design.console.drawing.paint import BACKGROUND
from lightsout.design.console.drawing.text import LABEL, numeral, text
from lightsout.design.console.games.stopwatch import READING
from lightsout.design.console.layout import Button
from lightsout.design.exchange import PuzzleVerdict

_BUTTONS = layout.TABS | layout.SUDOKU_MENU | layout.LIGHTS_MENU
BOXES = [layout.STATUS, *layout.NOTES, *_BUTTONS.values()]

_BUTTON, _POINTED_AT, _CHOSEN = 0x346, 0x469, 0xFC4
_PLAIN, _FAINT, _GOOD, _BAD = 0xFFF, 0x89B, 0x6E9, 0xF77

_SUDOKU_NOTES = ("Click and type.", "Right click to", "erase a digit.")
_LIGHTS_NOTES = ("Turn them all", "off. Rings show", "what to press.")

SUDOKU_STATE = data.StructLayout(
    {"playing": 1, "busy": 1, "clash": 1, "full": 1, "verdict": PuzzleVerdict, "time": READING}
)
LIGHTS_STATE = data.StructLayout(
    {"setup": 1, "helping": 1, "dark": 1, "verdict": PuzzleVerdict, "marks": 25}
)


class Panel(wiring.Component):
    """Chooses the text and colours of everything beside the board."""

    game: In(Button)  # the tab of the game on the screen
    pointed: In(Button)  # the button under the pointer, if any
    sudoku: In(SUDOKU_STATE)  # how that game stands
    lights: In(LIGHTS_STATE)  # and this one
    labels: Out(LABEL).array(len(BOXES))  # one for each of `BOXES`

    def elaborate(self, platform: object) -> Module:
        m, is_sudoku = Module(), self.game == Button.SUDOKU
        status, *notes = self.labels[: -len(_BUTTONS)]
        for label in (status, *notes):
            m.d.comb += [label.shown.eq(1), label.paper.eq(BACKGROUND)]
        for label, *lines in zip(notes, _SUDOKU_NOTES, _LIGHTS_NOTES, strict=True):
            m.d.comb += [label.text.eq(Mux(is_sudoku, *map(text, lines))), label.ink.eq(_FAINT)]

        # The status shows the first line that applies. In Amaranth the last assignment wins.
        for game, rows in (
            (is_sudoku, self._sudoku_status()),
            (~is_sudoku, self._lights_status(m)),
        ):
            for applies, line, colour in reversed(rows):
                with m.If(game & applies):
                    m.d.comb += [status.text.eq(line), status.ink.eq(colour)]

        captions = self._captions()
        for button, label in zip(_BUTTONS, self.labels[-len(_BUTTONS) :], strict=True):
            line, chosen = captions[button]
            shown = 1 if button in layout.TABS else is_sudoku == (button in layout.SUDOKU_MENU)
            paper = Mux(chosen, _CHOSEN, Mux(self.pointed == button, _POINTED_AT, _BUTTON))
            m.d.comb += [label.shown.eq(shown), label.text.eq(line), label.paper.eq(paper)]
            m.d.comb += label.ink.eq(Mux(chosen, BACKGROUND, _PLAIN))
        return m

    def _captions(self) -> dict[Button, tuple[Value, Value | int]]:
        """Each button's text, and whether it is lit."""
        return {
            Button.SUDOKU: (text("Sudoku"), self.game == Button.SUDOKU),
            Button.LIGHTS_OUT: (text("Lights Out"), self.game == Button.LIGHTS_OUT),
            Button.FIX: (Mux(self.sudoku.playing, text("Edit clues"), text("Fix clues")), 0),
            Button.FINISH: (text("Solve"), 0),
            Button.CLEAR: (text("Clear"), 0),
            Button.PLAY: (text("Play"), ~self.lights.setup & ~self.lights.helping),
            Button.SETUP: (text("Setup"), self.lights.setup),
            Button.RANDOM_5: (text("Random 5"), 0),
            Button.RANDOM_10: (text("Random 10"), 0),
            Button.SOLVE: (text("Solve"), self.lights.helping),
        }

    def _sudoku_status(self) -> list[tuple[Value | int, Value, int]]:
        state, digits = self.sudoku, list(self.sudoku.time)
        numerals = [
            numeral(digit, n < 2 or Cat(digits[n:]).any()) for n, digit in enumerate(digits)
        ]
        time = text("######.# µs     ", *numerals[::-1])
        return [
            (state.busy, text("Solving"), _PLAIN),
            (state.verdict == PuzzleVerdict.SOLVED, time, _GOOD),
            (state.verdict == PuzzleVerdict.NO_SOLUTION, text("no solution"), _BAD),
            (state.clash, text("Digits clash"), _BAD),
            (~state.playing, text("Enter the clues"), _PLAIN),
            (state.full, text("Solved!"), _GOOD),
            (1, text("Your move"), _PLAIN),
        ]

    def _lights_status(self, m: Module) -> list[tuple[Value | int, Value, int]]:
        state, count = self.lights, Signal(4)  # no board needs more than 15 presses
        m.d.sync += count.eq(sum(state.marks))
        many = count >= 10
        numerals = numeral(many, many), numeral(Mux(many, count - 10, count)[:4])
        presses = Mux(count == 1, text("1 press"), text("## presses ", *numerals))
        return [
            (state.setup, text("Set the lights"), _PLAIN),
            (state.dark, text("Lights out!"), _GOOD),
            (state.verdict == PuzzleVerdict.SOLVED, presses, _GOOD),
            (state.verdict == PuzzleVerdict.NO_SOLUTION, text("no solution"), _BAD),
            (1, text("Your move"), _PLAIN),
        ]
