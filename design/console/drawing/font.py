"""The console's own font: pen strokes, which are turned into pixels at any size."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.int64]
"""Rows of pixels, each from 0 for bare paper to 3 for full ink."""

# A glyph is 6 wide. Capitals run from y = 0 down to the baseline at 10, small letters start at 3,
# and tails end at 13. Semicolons part the strokes. The pen curves past a point marked with ~.
_BOWL = "3,3 ~6,3 6,6.5 ~6,10 3,10 ~0,10 0,6.5 ~0,3 3,3"
_ARCH = "0,5.5 ~.6,3 3.2,3 ~6,3 6,6 6,10"
_STROKES = {
    " ": "",
    ".": "3,9.6 3,10",
    "!": "3,0 3,6; 3,9.6 3,10",
    "0": "3,0 ~6,0 6,3.5 6,6.5 ~6,10 3,10 ~0,10 0,6.5 0,3.5 ~0,0 3,0",
    "1": ".8,2 3.4,0 3.4,10; .8,10 6,10",
    "2": ".2,2 ~.7,0 3,0 ~5.8,0 5.8,2.7 ~5.8,4.2 4,5.9 0,10 6,10",
    "3": ".3,1.5 ~1,0 3,0 ~5.6,0 5.6,2.4 ~5.6,4.7 2.6,4.7 ~6,4.7 6,7.3 ~6,10 3,10 ~.7,10 0,8.3",
    "4": "4.6,10 4.6,0 -.2,7.2 6.3,7.2",
    "5": "5.5,0 .9,0 .5,4.5 ~1.6,3.7 3,3.7 ~6,3.7 6,6.8 ~6,10 2.9,10 ~.8,10 0,8.5",
    "6": "5,.2 ~4.4,0 3.7,0 ~0,0 0,5.8 ~0,10 3,10 ~6,10 6,6.9 ~6,3.9 3.1,3.9 ~.8,3.9 0,6.2",
    "7": "0,0 6,0 2,10",
    "8": "3,4.7 ~.4,4.7 .4,2.3 ~.4,0 3,0 ~5.6,0 5.6,2.3 ~5.6,4.7 3,4.7"
    " ~0,4.7 0,7.4 ~0,10 3,10 ~6,10 6,7.4 ~6,4.7 3,4.7",
    "9": "1,9.8 ~1.6,10 2.3,10 ~6,10 6,4.2 ~6,0 3,0 ~0,0 0,3.1 ~0,6.1 2.9,6.1 ~5.2,6.1 6,3.8",
    "C": "6,1.4 ~5.2,0 3.4,0 ~0,0 0,5 ~0,10 3.4,10 ~5.2,10 6,8.6",
    "D": "0,0 2,0 ~6,0 6,5 ~6,10 2,10 0,10 0,0",
    "E": "6,0 0,0 0,10 6,10; 0,4.6 5,4.6",
    "F": "6,0 0,0 0,10; 0,4.6 5,4.6",
    "L": "0,0 0,10 6,10",
    "O": "3,0 ~6,0 6,5 ~6,10 3,10 ~0,10 0,5 ~0,0 3,0",
    "P": "0,10 0,0 3,0 ~6,0 6,3 ~6,6.1 3,6.1 0,6.1",
    "R": "0,10 0,0 3,0 ~6,0 6,2.7 ~6,5.4 3,5.4 0,5.4; 3,5.4 6,10",
    "S": "5.7,1.2 ~4.8,0 3,0 ~.2,0 .2,2.4 ~.2,4.1 3,4.8 ~6,5.6 6,7.5 ~6,10 3,10 ~.9,10 0,8.6",
    "T": "-.3,0 6.3,0; 3,0 3,10",
    "Y": "0,0 3,5.5 6,0; 3,5.5 3,10",
    "a": ".8,3.5 ~1.8,3 3,3 ~6,3 6,5.6 6,10; 6,6.1 3,6.1 ~0,6.1 0,8.1 ~0,10 2.5,10 ~5,10 6,8",
    "c": "5.8,3.7 ~4.9,3 3.4,3 ~0,3 0,6.5 ~0,10 3.4,10 ~4.9,10 5.8,9.3",
    "d": f"{_BOWL}; 6,0 6,10",
    "e": "0,6.2 6,6.2 ~6,3 3,3 ~0,3 0,6.5 ~0,10 3.3,10 ~4.7,10 5.6,9.5",
    "f": "6,0 4.8,0 ~2.6,0 2.6,2.4 2.6,10; 0,3.8 5.8,3.8",
    "g": f"{_BOWL}; 6,3 6,10.3 ~6,13 3,13 1,13",
    "h": f"0,0 0,10; {_ARCH}",
    "i": ".8,3 3.4,3 3.4,10; .4,10 6,10; 3.4,-.5 3.4,-.1",
    "k": "0,0 0,10; 5.4,3 0,7.4; 2.2,5.8 6,10",
    "l": ".2,0 2.6,0 2.6,8 ~2.6,10 4.6,10 6,10",
    "m": "-.8,10 -.8,3 4.4,3 ~6.4,3 6.4,5 6.4,10; 2.8,3 2.8,10",
    "n": f"0,3 0,10; {_ARCH}",
    "o": _BOWL,
    "p": f"{_BOWL}; 0,3 0,13",
    "r": ".9,3 .9,10; .9,6.2 ~1.7,3 4.6,3 6,3",
    "s": "5.4,3.5 ~4.5,3 3,3 ~.4,3 .4,4.8 ~.4,6.1 3,6.4 ~5.8,6.8 5.8,8.2"
    " ~5.8,10 3,10 ~1.2,10 .2,9.4",
    "t": "1.7,.6 1.7,7.8 ~1.7,10 4,10 5.8,10; -.2,3 5.6,3",
    "u": "0,3 0,7 ~0,10 2.8,10 ~5.4,10 6,7.5; 6,3 6,10",
    "v": "0,3 3,10 6,3",
    "w": "-.6,3 .9,10 3,5 5.1,10 6.6,3",
    "x": ".2,3 5.8,10; 5.8,3 .2,10",
    "y": "0,3 3.1,9.8; 6,3 2.6,11.4 ~2,13 .4,13",
    "µ": "0,3 0,13; 0,7 ~0,10 2.8,10 ~5.4,10 6,7.5; 6,3 6,10",
}
CHARACTERS = "".join(_STROKES)


def small(character: str) -> Image:
    """12×20 pixels, for text."""
    return _drawn(character, (12, 20), origin=2 + 2j, scale=(7 / 6, 1.3), pen=1.7)


def large(character: str) -> Image:
    """24×32 pixels, for the cells of a Sudoku."""
    return _drawn(character, (24, 32), origin=5 + 5j, scale=(14 / 6, 2.2), pen=3.2)


def levels(depth: NDArray[np.float64]) -> Image:
    """A smooth edge, from how many pixels deep each pixel's centre lies in the ink."""
    return np.array(np.rint(3 * (depth + 0.5).clip(0, 1)), np.int64)


def _drawn(
    character: str, size: tuple[int, int], origin: complex, scale: tuple[float, float], pen: float
) -> Image:
    # Points are complex numbers. One far away stands in for the strokes of a blank.
    points = np.concatenate([[-99], *_curves(_STROKES[character])])
    points = origin + points.real * scale[0] + 1j * points.imag * scale[1]
    centres = np.add.outer(1j * (np.arange(size[1]) + 0.5), np.arange(size[0]) + 0.5)
    return levels(pen / 2 - abs(centres[..., None] - points).min(axis=2))


def _curves(strokes: str) -> Iterator[NDArray[np.complex128]]:
    """Points along each line and quadratic curve."""
    t = np.linspace(0, 1, 100)
    for stroke in strokes.split(";"):
        start = bend = None
        for word in stroke.split():
            point = complex(*map(float, word.lstrip("~").split(",")))
            if word.startswith("~"):
                bend = point
                continue
            if start is not None:
                bend = (start + point) / 2 if bend is None else bend
                yield (1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * point
            start, bend = point, None
