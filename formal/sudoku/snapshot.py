"""The Sudoku core and the recorder in one cycle, under the names that the invariants use."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count, takewhile

from lightsout.formal.logic import (
    Word,
    constant,
    either,
    equal,
    every,
    has_value,
    less,
    lowest,
    ones,
    some,
    without,
)
from lightsout.formal.sudoku.rules import Grid, Rules
from lightsout.toolchain.gates.netlist import Bit


class Guess:
    """An entry of the stack."""

    def __init__(self, bits: Word, rules: Rules) -> None:
        self.bits, self.filled = bits, bits[: rules.cells]
        self.row, self.column, self.options = (
            bits[start : start + rules.size] for start in range(rules.cells, len(bits), rules.size)
        )
        self.cell = [row & column for row in self.row for column in self.column]
        self.before = without(self.filled, self.cell)  # the cells that were filled before it
        self.untried = without(self.options, lowest(self.options))


@dataclass(frozen=True)
class Snapshot:
    """The designer's wires, and four symbols that are no part of the core.

    `solution` is any grid, and `i` and `j` are any two numbers. They never change, so what is
    proven of them holds of every grid and of all entries of the stack. `level` is a ghost register:
    the entry under which `solution` was put aside, or 0 while the search is heading for it.
    """

    rules: Rules
    wires: Mapping[str, Word]
    solution: Grid
    i: Word
    j: Word
    level: Word

    def __getitem__(self, name: str) -> Bit:
        [bit] = self.wires[name]
        return bit

    def words(self, pattern: str) -> list[Word]:
        """The wires that have 0, 1, 2 and so on in place of the braces."""
        names = takewhile(self.wires.__contains__, map(pattern.format, count()))
        return [self.wires[name] for name in names]

    def instances(self) -> list["Snapshot"]:
        """What holds for all `i` and `j` holds for these."""
        pairs = (self.i, self.j), (self.i, self.depth), (self.j, self.depth), (self.depth, self.j)
        return [replace(self, i=i, j=j) for i, j in pairs]

    @property
    def always(self) -> Bit:
        return constant(1, self.i)[0]

    @property
    def searching(self) -> Bit:
        return self["propagator.enable"]

    @property
    def reporting(self) -> Bit:
        """A grid is announced, or on its way out."""
        return self["done"] & self["solvable"] | self["key_valid"]

    @property
    def digits(self) -> Grid:
        return self.words("propagator.digits__{}")

    @property
    def filled(self) -> Word:
        return self.wires["filled"]

    @property
    def clues(self) -> Grid:
        return self.rules.read(self.wires["recorder.board"])

    @property
    def key(self) -> Grid:
        return self.rules.read(self.wires["recorder.key"])

    @property
    def solvable(self) -> Bit:
        """`solution` solves the puzzle that was taken."""
        return every(self.rules.valid(self.solution) + self.rules.keeps(self.solution, self.clues))

    def passed(self, cell: int) -> Bit:
        """The cell's row has been taken, or sent."""
        count = self.wires["count"]
        return less(constant(cell // self.rules.size, count), count)

    @property
    def depth(self) -> Word:
        depth = self.wires["stack.depth"]
        return [*depth, *constant(0, self.i)[len(depth) :]]

    @property
    def capacity(self) -> Word:
        return constant(len(self.words("stack.ram[{}]")), self.i)

    def has_entry(self, index: Word) -> Bit:
        """Entries are numbered from 1, the oldest."""
        return self.searching & some(index) & ~less(self.depth, index)

    def entry(self, index: Word) -> Guess:
        newest = equal(index, self.depth)
        return Guess(either(newest, self.wires["stack.top"], self.stored(index)), self.rules)

    def stored(self, address: Word) -> Word:
        """A word of the stack's RAM."""
        return _read(tuple(map(tuple, self.words("stack.ram[{}]"))), tuple(address))

    def size(self, cells: Word) -> Word:
        return ones(cells, like=self.i)


@functools.lru_cache(maxsize=8)
def _read(memory: tuple[Word, ...], address: Word) -> Word:
    word = constant(0, memory[0])
    for number, stored in enumerate(memory):
        word = either(has_value(address, number), stored, word)
    return word
