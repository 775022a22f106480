"""Which cells lie together. Cells are numbered row by row from the top left."""

from dataclasses import dataclass

Cells = tuple[int, ...]


@dataclass(frozen=True)
class Geometry:
    """A grid with boxes of `box` × `box` cells."""

    box: int

    @property
    def size(self) -> int:
        """The digits, and the cells in a unit."""
        return self.box**2

    @property
    def cells(self) -> int:
        return self.size**2

    @property
    def bits(self) -> int:
        """The bits of a cell on the ports."""
        return self.size.bit_length()

    @property
    def rows(self) -> list[Cells]:
        return [tuple(range(n, n + self.size)) for n in range(0, self.cells, self.size)]

    @property
    def columns(self) -> list[Cells]:
        return list(zip(*self.rows, strict=True))

    @property
    def boxes(self) -> list[Cells]:
        # The boxes' corners are laid out like the cells of the top left box, `box` times as wide.
        first = [cell for row in self.rows[: self.box] for cell in row[: self.box]]
        return [tuple(corner * self.box + cell for cell in first) for corner in first]

    @property
    def units(self) -> list[Cells]:
        """The groups of cells that hold each digit once."""
        return self.rows + self.columns + self.boxes

    def segments(self, lines: list[Cells]) -> dict[Cells, tuple[Cells, Cells]]:
        """The cells that each of these rows or columns shares with a box, and those two units."""
        shared = ((line, box, set(line) & set(box)) for line in lines for box in self.boxes)
        return {tuple(sorted(cells)): (line, box) for line, box, cells in shared if cells}
