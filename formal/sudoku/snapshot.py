"""The wires of the Sudoku core in one clock cycle, under the names that the invariants use.

Nothing here is a number. Each `Bit` is a formula over the registers and inputs, and a `Word` is a
list of bits, the least significant first. So `now.filled` stands for every value that the register
could hold, and `less(a, b)` builds a comparator. Beside the core is the recorder (`recorder.py`),
which keeps the rows that passed through the ports.
"""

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
    """An entry of the stack, cut into its fields. Sets of cells and of digits have a bit each."""

    def __init__(self, bits: Word, rules: Rules) -> None:
        self.bits, self.filled = bits, bits[: rules.cells]
        self.row, self.column, self.options = (
            bits[start : start + rules.size] for start in range(rules.cells, len(bits), rules.size)
        )
        self.cell = [row & column for row in self.row for column in self.column]  # the guessed one
        self.before = without(self.filled, self.cell)  # the cells that were filled before it
        self.untried = without(self.options, lowest(self.options))  # the lowest is being tried


@dataclass(frozen=True)
class Snapshot:
    """The core's wires by name, and five values that exist only in the proof.

    `solution`, `i` and `j` are *symbolic constants*: the prover may give them any value, which
    then stays the same in all cycles. So what is proven of `solution` holds of every grid, and what
    is proven of the stack entries `i` and `j` holds of every pair of entries.

    `level` is a *ghost register*: it follows the core, and the core never reads it. It is 0 while
    all open guesses agree with `solution`. Otherwise it is the number of the oldest stack entry
    whose guess does not. `invariants.next_level` updates it.

    `seen` is another, which follows only the ports: `solution` has gone out as a key since a row
    was last taken. It is always 0 for a plain core. `invariants.next_seen` updates it.
    """

    rules: Rules
    wires: Mapping[str, Word]
    solution: Grid
    i: Word
    j: Word
    level: Word
    seen: Bit

    def __getitem__(self, name: str) -> Bit:
        [bit] = self.wires[name]
        return bit

    def words(self, pattern: str) -> list[Word]:
        """The wires that have 0, 1, 2 and so on in place of the braces."""
        names = takewhile(self.wires.__contains__, map(pattern.format, count()))
        return [self.wires[name] for name in names]

    def instances(self) -> list["Snapshot"]:
        """This cycle with other values for `i` and `j`, for which a proven invariant holds too.

        A proof about entry `i` often needs the invariant of the newest entry as well.
        """
        pairs = (self.i, self.j), (self.i, self.depth), (self.j, self.depth), (self.depth, self.j)
        return [replace(self, i=i, j=j) for i, j in pairs]

    @property
    def always(self) -> Bit:
        """A constant 1."""
        return constant(1, self.i)[0]

    @property
    def searching(self) -> Bit:
        return self["propagator.enable"]

    @property
    def reporting(self) -> Bit:
        """A grid is announced, or on its way out."""
        return self["done"] & self["solvable"] | self["key_valid"]

    @property
    def enumerates(self) -> bool:
        return "more" in self.wires

    @property
    def paused(self) -> Bit:
        """The core has sent a grid, and waits to be asked for the next."""
        return self["paused"] if self.enumerates else ~self.always

    @property
    def has_grid(self) -> Bit:
        """The search stands at a solution of the puzzle."""
        return self.reporting | self.paused

    @property
    def has_stack(self) -> Bit:
        """The search runs, or can go on later."""
        return self.searching | self.has_grid if self.enumerates else self.searching

    @property
    def grid_is_solution(self) -> Bit:
        return every(map(equal, self.digits, self.solution))

    @property
    def is_found(self) -> Bit:
        """The search has reached `solution`, and must not come back to it."""
        if not self.enumerates:
            return ~self.always
        return self.seen | self.reporting & self.grid_is_solution

    @property
    def sends_solution(self) -> Bit:
        """A key's last row is on the port, and that key is `solution`."""
        return self["recorder.key_is_whole"] & every(map(equal, self.key, self.solution))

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
    def solution_is_right(self) -> Bit:
        """`solution` solves the puzzle that was taken."""
        return every(self.rules.valid(self.solution) + self.rules.keeps(self.solution, self.clues))

    @property
    def passed_cells(self) -> Word:
        """The cells whose row has been taken, or sent."""
        row, rules = self.wires["count"], self.rules
        return [less(constant(cell // rules.size, row), row) for cell in range(rules.cells)]

    @property
    def depth(self) -> Word:
        depth = self.wires["stack.depth"]
        return [*depth, *constant(0, self.i)[len(depth) :]]

    @property
    def capacity(self) -> Word:
        return constant(len(self.words("stack.ram[{}]")), self.i)

    def has_entry(self, index: Word) -> Bit:
        """The stack holds an entry of that number. Entries are numbered from 1, the oldest."""
        return self.has_stack & some(index) & ~less(self.depth, index)

    def entry(self, index: Word) -> Guess:
        """The newest entry is in a register, and the others are in the RAM."""
        newest = equal(index, self.depth)
        return Guess(either(newest, self.wires["stack.top"], self.stored(index)), self.rules)

    def stored(self, address: Word) -> Word:
        """A word of the stack's RAM."""
        return _read(tuple(map(tuple, self.words("stack.ram[{}]"))), tuple(address))

    def size(self, cells: Word) -> Word:
        """How many cells a set has."""
        return ones(cells, like=self.i)


@functools.lru_cache(maxsize=64)
def _read(memory: tuple[Word, ...], address: Word) -> Word:
    word = constant(0, memory[0])
    for number, stored in enumerate(memory):
        word = either(has_value(address, number), stored, word)
    return word
