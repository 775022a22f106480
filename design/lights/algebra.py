"""Light chasing in software, and the tables that the hardware takes from it.

All arithmetic is modulo `states`, the number of colours that a light has. A row is an array of
digits, leftmost light first.
"""

import functools
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Digits = NDArray[np.uint8]


def chase(board: Iterable[Digits], top: Digits, states: int) -> Iterator[Digits]:
    """Press `top`, then press under every light that is still on, row by row.

    Yields the presses of each row, and last the *leftover*: the presses that a further row, below
    the board, would need. The board is cleared if the leftover is all 0. Rows may have leading
    axes, to chase many boards at once.
    """
    above, press = np.zeros_like(top), top
    for row in board:
        yield press
        lights = row + above + press
        lights[..., 1:] += press[..., :-1]
        lights[..., :-1] += press[..., 1:]
        above, press = press, _negated(lights, states)
    yield press


@dataclass(frozen=True)
class Tables:
    """What the leftover of a chase with an empty top row says about a board."""

    checks: Digits
    """The board is solvable exactly if `checks @ leftover` is all 0."""
    top_row: Digits
    """If it is, a chase from `top_row @ leftover` clears it."""
    quiet: Digits
    """The top rows of a basis of the keys that change nothing."""


@functools.cache
def tables(rows: int, cols: int, states: int = 2) -> Tables:
    """Chase each top button alone over a dark board, and invert what that does to the leftover."""
    buttons = np.eye(cols, dtype=np.uint8)
    [effect] = deque(chase(np.zeros((rows, cols), np.uint8), buttons, states), maxlen=1)
    reduced, pivots = _row_reduce(np.hstack([effect.T, buttons]), cols, states)
    rank = len(pivots)
    free = [col for col in range(cols) if col not in pivots]

    top_row = np.zeros_like(buttons)
    top_row[pivots] = _negated(reduced[:rank, cols:], states)
    quiet = buttons[free]
    quiet[:, pivots] = _negated(reduced[:rank, free].T, states)
    return Tables(checks=reduced[rank:, cols:], top_row=top_row, quiet=quiet)


def _row_reduce(matrix: Digits, width: int, states: int) -> tuple[Digits, list[int]]:
    """Gauss-Jordan elimination on the first `width` columns. Returns the pivot columns too."""
    pivots: list[int] = []
    for col in range(width):
        row = len(pivots)
        if (candidates := np.flatnonzero(matrix[row:, col])).size:
            matrix[[row, row + candidates[0]]] = matrix[[row + candidates[0], row]]
            pivot = matrix[row] * matrix[row, col] % states  # 1 and 2 are their own inverses
            multiples = np.outer(np.arange(states, dtype=np.uint8), pivot)
            matrix = _reduced(matrix + _negated(multiples, states)[matrix[:, col]], states)
            matrix[row] = pivot
            pivots.append(col)
    return matrix, pivots


def _negated(digits: Digits, states: int) -> Digits:
    return _reduced(digits * np.uint8(states - 1), states)


def _reduced(digits: Digits, states: int) -> Digits:
    # NumPy vectorises division by a constant, but not `%`.
    return digits - digits // np.uint8(states) * np.uint8(states)
