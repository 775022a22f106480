"""What a core says about one puzzle, whether it runs in a simulator or on an FPGA."""

from typing import NamedTuple


class Answer(NamedTuple):
    """`cycles` and `key` are None if the core had not finished by the limit on its cycles."""

    cycles: int | None  # from the last row taken to the last `done`
    key: list[int] | None  # a code for each cell, if `solvable` was high
    other: list[int] | None = None  # the second key, if the core was asked for more and had one
    solutions: int = 0  # how many keys it gave, up to the number asked for
