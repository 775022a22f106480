"""The rules of playing Sudoku."""

import enum
import itertools

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.inputs.keyboard import KEYSTROKE, Arrow
from lightsout.design.console.layout import Button
from lightsout.design.exchange import Exchange, Phase, PuzzleVerdict
from lightsout.design.socket import Socket
from lightsout.design.sudoku.geometry import Geometry


class Author(enum.Enum):
    NOBODY = 0
    CLUE = 1
    PLAYER = 2
    CORE = 3


CELL = data.StructLayout({"digit": 4, "author": Author})
GRID = data.ArrayLayout(CELL, 81)  # row by row from the top left
PLACE = data.StructLayout({"column": 4, "row": 4})


class SudokuGame(wiring.Component):
    """Digits are clues until `FIX` starts play. `FIX` again leaves it, and keeps only the clues.

    `CLEAR` empties all that is not fixed. `FINISH` starts play if need be, and has the core fill
    the empty cells. Any change drops the core's verdict, or ends its search.
    """

    core: In(Socket(36))  # the core that finishes the grid
    button: In(Button)  # the button that is clicked in this cycle, if any
    key: In(KEYSTROKE)  # a digit for the selected cell, or an arrow that moves the selection
    pointed: In(PLACE)  # the cell under the pointer
    click: In(1)  # select that cell
    erase: In(1)  # select it, and empty it
    cells: Out(GRID)  # each digit, and who wrote it
    selected: Out(PLACE)  # the cell that typing goes to
    playing: Out(1)  # the clues are fixed
    phase: Out(Phase)  # how far the core has got
    verdict: Out(PuzzleVerdict)  # what the core says of this grid

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.exchange = exchange = Exchange(9, 36)
        wiring.connect(m, exchange.core, wiring.flipped(self.core))
        m.d.comb += [self.phase.eq(exchange.phase), self.verdict.eq(exchange.verdict)]
        self._select(m)

        fix, clear = self.button == Button.FIX, self.button == Button.CLEAR
        with m.If(fix):
            m.d.sync += self.playing.eq(~self.playing)
        with m.If((self.button == Button.FINISH) & (self.verdict == PuzzleVerdict.NONE)):
            m.d.sync += self.playing.eq(1)
            m.d.comb += exchange.start.eq(1)

        # What is to be written, and where.
        writes, wipes, place, entry = Signal(), Signal(), Signal(PLACE), Signal(CELL)
        m.d.comb += [writes.eq(self.key.typed | self.erase), wipes.eq(clear | fix & self.playing)]
        m.d.comb += place.eq(Mux(self.erase, self.pointed, self.selected))
        with m.If(~self.erase & (self.key.digit != 0)):
            m.d.comb += entry.digit.eq(self.key.digit)
            m.d.comb += entry.author.eq(Mux(self.playing, Author.PLAYER, Author.CLUE))

        edited = Signal(81)
        for number, cell in enumerate(self.cells):
            row, column = divmod(number, 9)
            bits = slice(32 - 4 * column, 36 - 4 * column)
            m.d.comb += exchange.puzzle[row][bits].eq(cell.digit)
            with m.If(~(self.playing & (cell.author == Author.CLUE))):
                with m.If(wipes):
                    m.d.sync += cell.eq(0)
                with m.Elif(writes & (place.row == row) & (place.column == column)):
                    m.d.sync += cell.eq(entry)
                    m.d.comb += edited[number].eq(1)
                with m.Elif(exchange.store[row] & (cell.digit == 0)):
                    m.d.sync += [cell.digit.eq(exchange.key_row[bits]), cell.author.eq(Author.CORE)]
        m.d.comb += exchange.abort.eq(fix | clear | edited.any())
        return m

    def _select(self, m: Module) -> None:
        row, column = self.selected.row, self.selected.column
        moves = {Arrow.UP: (row, -1), Arrow.DOWN: (row, 1)}
        moves |= {Arrow.LEFT: (column, -1), Arrow.RIGHT: (column, 1)}
        for arrow, (place, step) in moves.items():
            with m.If((self.key.arrow == arrow) & (place != (8 if step > 0 else 0))):
                m.d.sync += place.eq(place + step)
        with m.If(self.click | self.erase):
            m.d.sync += self.selected.eq(self.pointed)


class Referee(wiring.Component):
    """Finds each digit that stands twice in a row, column or box. Its outputs lag by a cycle."""

    cells: In(GRID)  # the grid to judge
    clashes: Out(81)  # the cell's digit stands again in one of its units
    full: Out(1)  # no cell is empty

    def elaborate(self, platform: object) -> Module:
        m, digits = Module(), [cell.digit for cell in self.cells]
        pairs = {pair for unit in Geometry(3).units for pair in itertools.combinations(unit, 2)}
        matches: list[list[Value]] = [[] for _ in digits]
        for one, other in sorted(pairs):
            same = digits[one] == digits[other]
            matches[one].append(same)
            matches[other].append(same)
        filled = Cat(digit != 0 for digit in digits)
        m.d.sync += self.clashes.eq(filled & Cat(Cat(each).any() for each in matches))
        m.d.sync += self.full.eq(filled.all())
        return m
