"""What a core says about one puzzle, whether it runs in a simulator or on an FPGA."""

from typing import NamedTuple


class Answer(NamedTuple):
    """Both fields are None if the core had said nothing by the limit on its cycles."""

    cycles: int | None  # from the last row taken to `done`
    key: list[int] | None  # a code for each cell, if `solvable` was high
