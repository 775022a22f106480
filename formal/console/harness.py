"""The circuits that SymbiYosys is given for the console. Their inputs are free in every cycle."""

from lightsout.design.console.games.sudoku import Author, SudokuGame
from lightsout.design.console.layout import Button
from lightsout.design.console.vga import Vga
from lightsout.formal.console.clues import ClueMonitor
from lightsout.formal.console.invariants import invariants
from lightsout.formal.console.video import VideoMonitor
from lightsout.formal.harness import Harness


def video() -> Harness:
    monitor = VideoMonitor(vga := Vga())
    return Harness(vga, monitor, invariants(vga, monitor))


def clues() -> Harness:
    return Harness(game := SudokuGame(), ClueMonitor(game, Author.CLUE, Button.FIX), {})
