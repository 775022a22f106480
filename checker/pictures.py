"""Boards, keys and traces as plain text."""

import operator
from collections.abc import Mapping
from itertools import zip_longest

from lightsout.checker.trace import INPUTS, OUTPUTS, Exchange, Grid, Trace, from_port
from lightsout.formal.lights.puzzle import Puzzle


def symbols(states: int) -> tuple[str, str]:
    """What stands for each code of a light, and of a button."""
    return (".O", ".X") if states == 2 else (".12.", ".123")


def side_by_side(grids: Mapping[str, tuple[Grid, str]]) -> str:
    """Titled grids, each drawn in its own symbols."""
    columns = [
        [title, *(" ".join(marks[digit] for digit in row) for row in grid)]
        for title, (grid, marks) in grids.items()
    ]
    widths = [max(map(len, column)) for column in columns]
    return "\n".join(
        "    ".join(map(str.ljust, line, widths)).rstrip()
        for line in zip_longest(*columns, fillvalue="")
    )


def row_text(word: int, puzzle: Puzzle) -> str:
    """A row on a port, with one digit for each light."""
    return "".join(map(str, from_port(word, puzzle)))


def timeline(trace: Trace, start: int, end: int, zero: int = 0) -> str:
    """A table of the ports from cycle `start` to `end`. Cycles are numbered from `zero`."""
    puzzle = trace.puzzle
    rows = [["cycle", *INPUTS, *OUTPUTS]]
    for time in range(start, end + 1):
        ports = trace.cycles[time]
        cells = {name: str(ports[name]) for name in INPUTS + OUTPUTS}
        cells["board_row"] = row_text(ports["board_row"], puzzle)
        cells["key_row"] = row_text(ports["key_row"], puzzle) if ports["key_valid"] else "-"
        cells["solvable"] = cells["solvable"] if ports["done"] else "-"
        if not ports["resetn"]:
            cells |= dict.fromkeys(OUTPUTS, "-")
        rows.append([str(time - zero), *cells.values()])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def grids(trace: Trace, exchange: Exchange) -> dict[str, tuple[Grid, str]]:
    """The board, the key, and the lights that the key leaves on, as far as there are any."""
    puzzle = trace.puzzle
    lights, presses = symbols(puzzle.states)
    shown = {"board": (exchange.board, lights)}
    if exchange.key:
        shown["key"] = exchange.key, presses
    if len(exchange.key) == puzzle.rows:
        added = iter(puzzle.lit_by([press for row in exchange.key for press in row], operator.add))
        left = [[(light + next(added)) % puzzle.states for light in row] for row in exchange.board]
        if any(map(any, left)):
            shown["left on"] = left, lights
    return shown


def counterexample(trace: Trace, last_cycles: int = 20) -> str:
    """What went wrong, on which board, and the cycles that led there."""
    end = len(trace.cycles) - 1
    exchanges = trace.exchanges()
    parts = [headline(trace)]
    if exchanges:
        parts.append(side_by_side(grids(trace, exchanges[-1])))
    parts.append(timeline(trace, max(0, end + 1 - last_cycles), end))
    return "\n\n".join(parts)


def headline(trace: Trace) -> str:
    """Which rule a counterexample breaks, and when."""
    if trace.rule is None:
        return "The claim fails on this run, though no rule is broken at the ports."
    end, exchanges = len(trace.cycles) - 1, trace.exchanges()
    when = f"in cycle {end} after power-up"
    if exchanges and exchanges[-1].last_row is not None and exchanges[-1].end >= end - 1:
        when += f", {end - exchanges[-1].last_row} after the last row of board {len(exchanges)}"
    sentence = trace.puzzle.rules[trace.rule]
    return f"The rule `{trace.rule}` is broken {when}.\nThe rule: {sentence}"
