"""Where things are on the screen. The drawing and the mouse both go by this."""

import enum
from dataclasses import dataclass
from typing import NamedTuple

from amaranth.hdl import Module, Signal, Value


class Button(enum.Enum):
    NONE = 0
    SUDOKU = 1
    LIGHTS_OUT = 2
    FIX = 3  # the clues, or unfix them
    FINISH = 4  # the Sudoku
    CLEAR = 5
    PLAY = 6
    SETUP = 7
    RANDOM_5 = 8
    RANDOM_10 = 9
    SOLVE = 10  # the lights


@dataclass(frozen=True)
class Box:
    left: int
    top: int
    width: int = 192
    height: int = 36

    def holds(self, x: Value, y: Value) -> Value:
        across = (x >= self.left) & (x < self.left + self.width)
        return across & (y >= self.top) & (y < self.top + self.height)


class Spot(NamedTuple):
    """A point as the cell that it is in, and its place in that cell."""

    inside: Value
    row: Value
    column: Value
    x: Value
    y: Value


@dataclass(frozen=True)
class Grid:
    left: int
    top: int
    pitch: int
    size: int

    def locate(self, m: Module, x: Value, y: Value) -> Spot:
        side = self.pitch * self.size
        column, across = divide(m, x, self.left, self.pitch, self.size)
        row, down = divide(m, y, self.top, self.pitch, self.size)
        return Spot(Box(self.left, self.top, side, side).holds(x, y), row, column, across, down)


def divide(m: Module, place: Value, start: int, pitch: int, count: int) -> tuple[Signal, Signal]:
    """Which of `count` steps from `start` a place is in, and how far into it."""
    step = Signal(range(count))
    origin = Signal(range(pitch))
    rest = Signal(range(pitch))
    for number in range(count):
        with m.If(place >= start + number * pitch):
            m.d.comb += [step.eq(number), origin.eq(start + number * pitch)]
    m.d.comb += rest.eq(place - origin)  # the low bits of both are enough
    return step, rest


BOARD = Box(16, 68, 396, 396)
CELLS = Grid(BOARD.left, BOARD.top, pitch=44, size=9)
LAMPS = Grid(BOARD.left + 8, BOARD.top + 8, pitch=76, size=5)

TABS = {Button.SUDOKU: Box(16, 16), Button.LIGHTS_OUT: Box(220, 16)}
STATUS = Box(432, 16)
NOTES = [Box(432, top, height=24) for top in (392, 416, 440)]


def _menu(*buttons: Button) -> dict[Button, Box]:
    return {button: Box(432, BOARD.top + 44 * n) for n, button in enumerate(buttons)}


SUDOKU_MENU = _menu(Button.FIX, Button.FINISH, Button.CLEAR)
LIGHTS_MENU = _menu(Button.PLAY, Button.SETUP, Button.RANDOM_5, Button.RANDOM_10, Button.SOLVE)
