"""Joins the input devices, the games, the drawing and the video timing."""

from typing import Any

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console import layout
from lightsout.design.console.drawing import panel
from lightsout.design.console.drawing.arrow import ArrowPainter
from lightsout.design.console.drawing.boards import LightsPainter, SudokuPainter
from lightsout.design.console.drawing.paint import BACKGROUND, LATENCY, PAINT, blend, later
from lightsout.design.console.drawing.text import LabelPainter
from lightsout.design.console.games.lights import LightsGame
from lightsout.design.console.games.stopwatch import Stopwatch
from lightsout.design.console.games.sudoku import Referee, SudokuGame
from lightsout.design.console.inputs.keyboard import Keyboard
from lightsout.design.console.inputs.mouse import Mouse, Pointer
from lightsout.design.console.inputs.ps2 import Ps2Pins
from lightsout.design.console.layout import Button
from lightsout.design.console.vga import PIXEL_HERTZ, Vga, VgaPins
from lightsout.design.exchange import Phase
from lightsout.design.socket import Socket

PINS = {
    "vga": Out(VgaPins),  # to the monitor
    "keyboard": Out(Ps2Pins),  # a PS/2 port
    "mouse": Out(Ps2Pins),  # another
}


class Console(wiring.Component):
    """Both games on a monitor. It runs on the pixel clock."""

    def __init__(self) -> None:
        self._vga, self._sudoku = Vga(), SudokuGame()  # the parts that have proofs
        cores = {
            "lights": In(Socket(5)),  # for a 5×5 core with `fewest`
            "sudoku": In(Socket(36)),  # for a 9×9 core
        }
        super().__init__(PINS | cores)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        parts = m.submodules
        parts.vga = self._vga
        parts.keyboard, parts.mouse = Keyboard(PIXEL_HERTZ), Mouse(PIXEL_HERTZ)
        parts.pointer, parts.panel = Pointer(), panel.Panel()
        parts.lights, parts.sudoku, parts.referee = LightsGame(), self._sudoku, Referee()
        for name in PINS:
            wiring.connect(m, parts[name].pins, wiring.flipped(getattr(self, name)))
        for name in ("lights", "sudoku"):
            wiring.connect(m, parts[name].core, wiring.flipped(getattr(self, name)))
        wiring.connect(m, parts.mouse.reports, parts.pointer.reports)
        m.d.comb += parts.referee.cells.eq(parts.sudoku.cells)

        game = Signal(Button, init=Button.SUDOKU)  # the one on the screen; the other waits
        _route_inputs(m, game)
        _report(m, game)
        _draw(m, game)
        return m


def _route_inputs(m: Module, game: Signal) -> None:
    """Give clicks and keys to what they are meant for."""
    parts = m.submodules
    pointer, sudoku, lights = parts.pointer, parts.sudoku, parts.lights
    pointed = parts.panel.pointed

    def point_at(buttons: dict[Button, layout.Box]) -> None:
        for button, box in buttons.items():
            with m.If(box.holds(pointer.x, pointer.y)):
                m.d.comb += pointed.eq(button)

    point_at(layout.TABS)
    with m.If(pointer.left):
        m.d.comb += [sudoku.button.eq(pointed), lights.button.eq(pointed)]
        with m.If(pointed.matches(*layout.TABS)):
            m.d.sync += game.eq(pointed)

    cell, lamp = (grid.locate(m, pointer.x, pointer.y) for grid in (layout.CELLS, layout.LAMPS))
    m.d.comb += [sudoku.pointed.row.eq(cell.row), sudoku.pointed.column.eq(cell.column)]
    m.d.comb += lights.pointed.eq(5 * lamp.row + lamp.column)
    with m.If(game == Button.SUDOKU):
        point_at(layout.SUDOKU_MENU)
        m.d.comb += sudoku.key.eq(parts.keyboard.key)
        m.d.comb += sudoku.click.eq(pointer.left & cell.inside)
        m.d.comb += sudoku.erase.eq(pointer.right & cell.inside)
    with m.Else():
        point_at(layout.LIGHTS_MENU)
        m.d.comb += lights.click.eq(pointer.left & lamp.inside)


def _report(m: Module, game: Signal) -> None:
    """Tell the panel how both games stand."""
    parts = m.submodules
    parts.stopwatch = watch = Stopwatch(PIXEL_HERTZ)
    sudoku, lights, shown = parts.sudoku, parts.lights, parts.panel
    m.d.comb += [
        watch.clear.eq(sudoku.phase == Phase.OFFER),
        watch.runs.eq(sudoku.phase == Phase.WAIT),
        shown.game.eq(game),
        shown.sudoku.busy.eq(sudoku.phase != Phase.IDLE),
        shown.sudoku.clash.eq(parts.referee.clashes.any()),
        shown.sudoku.full.eq(parts.referee.full),
        shown.sudoku.time.eq(watch.reading),
        shown.lights.dark.eq(lights.lights == 0),
    ]
    _copy(m, sudoku, shown.sudoku, "playing", "verdict")
    _copy(m, lights, shown.lights, "setup", "helping", "verdict", "marks")


def _draw(m: Module, game: Signal) -> None:
    """Lay the painters over each other."""
    parts = m.submodules
    parts.grid, parts.lamps = SudokuPainter(), LightsPainter()
    parts.labels, parts.arrow = LabelPainter(panel.BOXES), ArrowPainter()
    _copy(m, parts.sudoku, parts.grid, "cells", "selected", "playing")
    _copy(m, parts.referee, parts.grid, "clashes")
    _copy(m, parts.lights, parts.lamps, "lights", "marks")
    m.d.comb += Cat(parts.labels.labels).eq(Cat(parts.panel.labels))
    m.d.comb += [parts.arrow.tip_x.eq(parts.pointer.x), parts.arrow.tip_y.eq(parts.pointer.y)]

    # The colour is due one cycle after `x`. With a register before the painters and one after
    # them, it takes two more than their latency, so they run ahead of the beam.
    x, y = later(m, parts.vga.x + LATENCY + 1), later(m, parts.vga.y)
    topmost, is_sudoku = Signal(PAINT), game == Button.SUDOKU
    m.d.sync += topmost.eq(PAINT.const({"paper": BACKGROUND}))
    for name, shown in {"grid": is_sudoku, "lamps": ~is_sudoku, "labels": 1, "arrow": 1}.items():
        m.d.comb += [parts[name].x.eq(x), parts[name].y.eq(y)]
        with m.If(shown & parts[name].paint.covers):
            m.d.sync += topmost.eq(parts[name].paint)
    m.d.comb += parts.vga.colour.eq(blend(topmost))


def _copy(m: Module, source: Any, sink: Any, *names: str) -> None:
    m.d.comb += [getattr(sink, name).eq(getattr(source, name)) for name in names]
