"""Which cores can be built."""

from lightsout.design.lights import algebra

LARGEST = 32
MOST_KEYS = 27


def check_shape(rows: int, cols: int, states: int, fewest: bool) -> None:
    """Raise `ValueError` unless there is a core with these parameters."""
    for name, size in (("rows", rows), ("cols", cols)):
        if type(size) is not int or not 1 <= size <= LARGEST:
            raise ValueError(f"{name} must be a whole number from 1 to {LARGEST}, not {size!r}")
    if type(states) is not int or states not in (2, 3):
        raise ValueError(f"states must be 2 or 3, not {states!r}")
    if type(fewest) is not bool:
        raise ValueError(f"fewest must be True or False, not {fewest!r}")
    if fewest and (keys := states ** len(algebra.tables(rows, cols, states).quiet)) > MOST_KEYS:
        raise ValueError(
            f"a solvable {rows}×{cols} board with {states} states has {keys} keys, and the "
            f"fewest presses are found only among {MOST_KEYS} or fewer"
        )
