"""Draws the two boards."""

import numpy as np
from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib.wiring import In

from lightsout.design.console import layout
from lightsout.design.console.drawing import font
from lightsout.design.console.drawing.paint import Painter, later, pick, stencil
from lightsout.design.console.games.sudoku import GRID, PLACE, Author

_INKS = {Author.CLUE: 0x000, Author.PLAYER: 0x082, Author.CORE: 0x14E}
_CLASH, _CLASH_PAPER = 0xE11, 0xFDD
_PAPER, _FIXED_PAPER, _SELECTED_PAPER = 0xFFF, 0xEEE, 0xFEA
_THIN_LINE, _THICK_LINE = 0xBBC, 0x346

_TRAY, _LIT, _DARK = 0x012, 0xFC4, 0x235
_MARK_ON_LIT, _MARK_ON_DARK = 0x14E, 0x6CF


class SudokuPainter(Painter):
    """A digit's colour says who wrote it."""

    cells: In(GRID)  # each digit, and who wrote it
    clashes: In(81)  # the cells to show in red
    selected: In(PLACE)  # the cell to highlight
    playing: In(1)  # the clues are fixed, and get a grey background

    def elaborate(self, platform: object) -> Module:
        m, paint, last = Module(), self.paint, layout.CELLS.pitch - 1
        spot = _spot(m, layout.CELLS, self.x, self.y)
        cell, clashes = (_at(m, spot, each, 9) for each in (self.cells, self.clashes))

        digits = [font.large(character) for character in " 123456789"]
        m.d.comb += paint.level.eq(stencil(m, digits, cell.digit, spot.x - 10, spot.y - 6))
        for author, ink in _INKS.items():
            with m.If(cell.author == author):
                m.d.sync += paint.ink.eq(Mux(clashes, _CLASH, ink))

        def box_edge(cell: Value, place: Value) -> Value:
            return cell.matches(3, 6) & (place == 0) | cell.matches(2, 5) & (place == last)

        m.d.sync += paint.covers.eq(spot.inside)
        with m.If(box_edge(spot.column, spot.x) | box_edge(spot.row, spot.y)):
            m.d.sync += paint.paper.eq(_THICK_LINE)
        with m.Elif((spot.x == 0) & (spot.column != 0) | (spot.y == 0) & (spot.row != 0)):
            m.d.sync += paint.paper.eq(_THIN_LINE)
        with m.Elif((spot.row == self.selected.row) & (spot.column == self.selected.column)):
            m.d.sync += paint.paper.eq(_SELECTED_PAPER)
        with m.Elif(clashes):
            m.d.sync += paint.paper.eq(_CLASH_PAPER)
        with m.Else():
            fixed = self.playing & (cell.author == Author.CLUE)
            m.d.sync += paint.paper.eq(Mux(fixed, _FIXED_PAPER, _PAPER))
        return m


class LightsPainter(Painter):
    """A lamp is a rounded square, and a mark is a ring on it."""

    lights: In(25)  # the lamps that are lit, row by row from the top left
    marks: In(25)  # the lamps to press

    def elaborate(self, platform: object) -> Module:
        m, paint, half = Module(), self.paint, layout.LAMPS.pitch // 2
        spot = _spot(m, layout.LAMPS, self.x, self.y)
        lit, marked = (_at(m, spot, each, 5) for each in (self.lights, self.marks))
        lamp = Mux(spot.inside, Mux(lit, _LIT, _DARK), _TRAY)

        # A lamp is symmetric, so the ROM holds one quarter, and `x` and `y` count from its centre.
        # Within `middle` pixels of that, the image is the ring; beyond, it is the lamp's outline.
        x, y = (Mux(place < half, half - 1 - place, place - half) for place in (spot.x, spot.y))
        middle = 20
        ys, xs = np.mgrid[:half, :half] + 0.5
        outline = 12 - np.hypot((xs - 22).clip(0), (ys - 22).clip(0))
        ring = 3 - abs(np.hypot(xs, ys) - 14)
        quarter = font.levels(np.where(np.maximum(xs, ys) < middle, ring, outline))
        m.d.comb += paint.level.eq(stencil(m, [quarter], 0, x, y))

        m.d.sync += paint.covers.eq(later(m, layout.BOARD.holds(self.x, self.y)))
        with m.If((x < middle) & (y < middle)):
            mark = Mux(lit, _MARK_ON_LIT, _MARK_ON_DARK)
            m.d.sync += [paint.paper.eq(lamp), paint.ink.eq(Mux(spot.inside & marked, mark, lamp))]
        with m.Else():
            m.d.sync += [paint.paper.eq(_TRAY), paint.ink.eq(lamp)]
        return m


def _spot(m: Module, grid: layout.Grid, x: Value, y: Value) -> layout.Spot:
    return layout.Spot(*(later(m, part) for part in grid.locate(m, x, y)))


def _at(m: Module, spot: layout.Spot, cells: Value, size: int) -> Signal:
    """The one of some cells, given row by row, that a spot is in."""
    columns = ([cells[n] for n in range(column, size**2, size)] for column in range(size))
    return pick(m, [pick(m, column, spot.row) for column in columns], spot.column)
