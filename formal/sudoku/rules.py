"""The rules of Sudoku. A grid is its cells, row by row, and a cell has one bit for each digit."""

from collections.abc import Sequence
from dataclasses import dataclass

from lightsout.formal.logic import Word, exactly_one, has_value, within
from lightsout.toolchain.gates.netlist import Bit

Grid = Sequence[Word]


@dataclass(frozen=True)
class Rules:
    """For a grid with boxes of `box` × `box` cells."""

    box: int

    @property
    def size(self) -> int:
        return self.box**2

    @property
    def cells(self) -> int:
        return self.size**2

    @property
    def row_bits(self) -> int:
        return self.size * self.size.bit_length()

    @property
    def units(self) -> list[list[int]]:
        """The cells of each row, column and box."""
        units: dict[tuple[object, ...], list[int]] = {}
        for cell in range(self.cells):
            y, x = divmod(cell, self.size)
            for unit in ("row", y), ("column", x), ("box", y // self.box, x // self.box):
                units.setdefault(unit, []).append(cell)
        return list(units.values())

    def read(self, rows: Word) -> Grid:
        """The grid in rows from a port, top row first. A code that is no digit is an empty cell."""
        bits = self.size.bit_length()
        return [
            [has_value(rows[at : at + bits], digit + 1) for digit in range(self.size)]
            for row in range(0, len(rows), self.row_bits)
            for at in reversed(range(row, row + self.row_bits, bits))  # the leftmost is on top
        ]

    def valid(self, grid: Grid) -> list[Bit]:
        """Each cell holds one digit, and each unit holds each digit once."""
        places = [[grid[cell][n] for cell in unit] for unit in self.units for n in range(self.size)]
        return [exactly_one(bits) for bits in [*grid, *places]]

    def keeps(self, grid: Grid, clues: Grid) -> list[Bit]:
        """Each clue stands in the grid."""
        return [bit for clue, cell in zip(clues, grid, strict=True) for bit in within(clue, cell)]
