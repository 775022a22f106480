"""The one description of the registers.

The gateware, the C header, the manual's table and the driver are all derived from it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Self

ADDRESS_WIDTH = 8
"""A peripheral takes up 256 words."""

WORDS_PER_ROW = 2


@dataclass(frozen=True)
class Field:
    low: int
    width: int
    words: str
    values: Mapping[str, int] = field(default_factory=dict)

    @property
    def bits(self) -> slice:
        return slice(self.low, self.low + self.width)

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1 << self.low


@dataclass(frozen=True)
class Register:
    """A word, or an array of `count` words. `offset` is in bytes."""

    name: str
    offset: int
    access: Literal["read", "write", "read, write"]
    words: str = ""
    fields: Mapping[str, Field] = field(default_factory=dict)
    count: int = 1

    @property
    def address(self) -> int:
        """Its place on the bus, which counts words."""
        return self.offset // 4

    def pack(self, **values: int) -> int:
        return sum(value << self.fields[name].low for name, value in values.items())

    def unpack(self, word: int) -> dict[str, int]:
        return {name: (word & each.mask) >> each.low for name, each in self.fields.items()}


KINDS = {"lights_out": 1, "sudoku": 2}
RESULTS = {"none": 0, "solved": 1, "no_solution": 2}
MAGIC = 0x4C4F31  # "LO1" in ASCII

ID = Register(
    "id",
    0x000,
    "read",
    fields={
        "kind": Field(0, 8, "1 Lights Out, 2 Sudoku.", KINDS),
        "magic": Field(8, 24, f"Always 0x{MAGIC:X}.", {"value": MAGIC}),
    },
)
SHAPE = Register(
    "shape",
    0x004,
    "read",
    fields={
        "rows": Field(0, 8, "The rows of a puzzle."),
        "cols": Field(8, 8, "The cells in a row."),
        "cell_bits": Field(16, 8, "The bits of a cell. For Lights Out, 2 means three colours."),
        "fewest": Field(24, 1, "The key has the fewest presses."),
        "enumerates": Field(25, 1, "The core can go on to further solutions."),
    },
)
CONTROL = Register(
    "control",
    0x008,
    "write",
    fields={
        "start": Field(0, 1, "Drops the last answer, and solves the puzzle. Ignored while busy."),
        "abort": Field(1, 1, "Drops the answer, or the search for it. It overrides start."),
        "skip": Field(8, 24, "With start, if the core enumerates: the solutions to pass over."),
    },
)
STATUS = Register(
    "status",
    0x00C,
    "read",
    fields={
        "result": Field(0, 2, "0 no answer yet, 1 solved, 2 no solution.", RESULTS),
        "busy": Field(2, 1, "High from a start until the result stands, or an abort."),
        "to_skip": Field(8, 24, "What is left of skip. It falls with each solution passed over."),
    },
)
CYCLES = Register(
    "cycles",
    0x010,
    "read",
    "From the last row to the last done, or so far. It stops at 0xFFFFFFFF.",
)
IRQ_ENABLE = Register(
    "irq_enable",
    0x014,
    "read, write",
    fields={"done": Field(0, 1, "The irq pin is high while this and the pending bit are.")},
)
IRQ_PENDING = Register(
    "irq_pending",
    0x018,
    "read, write",
    fields={"done": Field(0, 1, "Set with the result. Writing 1, a start or an abort clears it.")},
)
PUZZLE = Register(
    "puzzle",
    0x100,
    "read, write",
    "Row n is in words 2n (its low 32 bits) and 2n + 1. Writes are ignored while busy.",
    count=64,
)
ANSWER = Register(
    "answer", 0x200, "read", "The key, laid out as the puzzle is. 0 unless solved.", count=64
)

REGISTERS = [ID, SHAPE, CONTROL, STATUS, CYCLES, IRQ_ENABLE, IRQ_PENDING, PUZZLE, ANSWER]


@dataclass(frozen=True)
class Identity:
    """Which core a peripheral holds: what its first two registers say."""

    kind: int
    rows: int
    cols: int
    cell_bits: int
    fewest: int = 0
    enumerates: int = 0

    @classmethod
    def unpack(cls, id: int, shape: int) -> Self:
        return cls(ID.unpack(id)["kind"], **SHAPE.unpack(shape))

    def pack(self) -> tuple[int, int]:
        shape = {name: getattr(self, name) for name in SHAPE.fields}
        return ID.pack(kind=self.kind, magic=MAGIC), SHAPE.pack(**shape)

    @property
    def row_width(self) -> int:
        return self.cols * self.cell_bits

    def places(self, row: int) -> dict[int, slice]:
        """The words of `PUZZLE` or `ANSWER` that a row uses, and which of its bits each holds."""
        return {
            WORDS_PER_ROW * row + low // 32: slice(low, min(low + 32, self.row_width))
            for low in range(0, self.row_width, 32)
        }

    def __str__(self) -> str:
        puzzle = {KINDS["lights_out"]: "Lights Out", KINDS["sudoku"]: "Sudoku"}.get(self.kind)
        colours = " in three colours" * (self.kind == KINDS["lights_out"] and self.cell_bits == 2)
        return f"{self.rows}×{self.cols} {puzzle or 'of an unknown kind'}{colours}"
