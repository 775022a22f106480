"""Reads boards from text: rows of `0` and `1`, or of `.` and `O`."""

import sys
from pathlib import Path

from lightsout.toolchain.errors import Refused

_SYMBOLS = {"0": 0, "1": 1, ".": 0, "O": 1}


def read(source: str, rows: int, cols: int) -> list[list[list[int]]]:
    """The boards in a file, or on standard input for `-`. Blank lines separate them."""
    data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    boards: list[list[list[int]]] = [[]]
    for number, line in enumerate([*data.decode("utf-8-sig", "replace").splitlines(), ""], 1):
        row = []
        for column, symbol in enumerate(line, 1):
            if symbol in _SYMBOLS:
                row.append(_SYMBOLS[symbol])
            elif not symbol.isspace():
                raise Refused(f"{source}:{number}:{column}: {symbol!r} is not 0, 1, . or O")
        if row and len(row) != cols:
            raise Refused(f"{source}:{number}: this row has {len(row)} lights, not {cols}")
        if row:
            boards[-1].append(row)
        elif boards[-1]:
            if len(boards[-1]) != rows:
                raise Refused(f"{source}:{number}: a board has {rows} rows, not {len(boards[-1])}")
            boards.append([])
    if not boards[0]:
        raise Refused(f"{source}: there is no board in it")
    return boards[:-1]
