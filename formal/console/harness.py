"""The circuits that SymbiYosys is given for the console. Their inputs are free in every cycle."""

from lightsout.design.console.console import Console
from lightsout.design.console.games.sudoku import Author, SudokuGame
from lightsout.design.console.layout import Button
from lightsout.design.console.vga import Vga
from lightsout.formal.console.clues import ClueMonitor
from lightsout.formal.console.invariants import invariants
from lightsout.formal.console.video import VideoMonitor
from lightsout.formal.console.wiring import WiringMonitor
from lightsout.formal.harness import Harness, reset_probe


def video() -> Harness:
    monitor = VideoMonitor(vga := Vga())
    return Harness(vga, monitor, invariants(vga, monitor))


def clues() -> Harness:
    return Harness(game := SudokuGame(), ClueMonitor(game, Author.CLUE, Button.FIX), {})


def wiring() -> Harness:
    console = Console()
    probes = [reset_probe(console._vga), reset_probe(console._sudoku)]
    return Harness(console, WiringMonitor(console.vga, console._vga.pins, probes), {})
