"""Boards, keys and traces as plain text."""

from collections.abc import Mapping
from itertools import zip_longest

from lightsout.formal import contract
from lightsout.proofs.engines.trace import INPUTS, OUTPUTS, Exchange, Grid, Trace

LIGHTS = ".O"
PRESSES = ".X"


def side_by_side(grids: Mapping[str, tuple[Grid, str]]) -> str:
    """Titled grids, each drawn in its own symbols."""
    columns = [
        [title, *(" ".join(symbols[digit] for digit in row) for row in grid)]
        for title, (grid, symbols) in grids.items()
    ]
    widths = [max(map(len, column)) for column in columns]
    return "\n".join(
        "    ".join(map(str.ljust, line, widths)).rstrip()
        for line in zip_longest(*columns, fillvalue="")
    )


def timeline(trace: Trace, start: int, end: int, zero: int = 0) -> str:
    """A table of the ports from cycle `start` to `end`. Cycles are numbered from `zero`."""
    width = trace.puzzle.cols
    rows = [["cycle", *INPUTS, *OUTPUTS]]
    for time in range(start, end + 1):
        ports = trace.cycles[time]
        cells = {name: str(ports[name]) for name in INPUTS + OUTPUTS}
        cells["board_row"] = f"{ports['board_row']:0{width}b}"
        cells["key_row"] = f"{ports['key_row']:0{width}b}" if ports["key_valid"] else "-"
        cells["solvable"] = cells["solvable"] if ports["done"] else "-"
        if not ports["resetn"]:
            cells |= dict.fromkeys(OUTPUTS, "-")
        rows.append([str(time - zero), *cells.values()])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def grids(trace: Trace, exchange: Exchange) -> dict[str, tuple[Grid, str]]:
    """The board, the key, and the lights that the key leaves on, as far as there are any."""
    puzzle = trace.puzzle
    shown = {"board": (exchange.board, LIGHTS)}
    if exchange.key:
        shown["key"] = exchange.key, PRESSES
    if len(exchange.key) == puzzle.rows:
        toggled = iter(puzzle.lit_by([press for row in exchange.key for press in row]))
        left = [[light ^ next(toggled) for light in row] for row in exchange.board]
        if any(map(any, left)):
            shown["left on"] = left, LIGHTS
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
    sentence = contract.rules(trace.puzzle)[trace.rule]
    return f"The rule `{trace.rule}` is broken {when}.\nThe rule: {sentence}"
