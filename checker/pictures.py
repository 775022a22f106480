"""Boards, keys and traces as plain text."""

import operator
from collections.abc import Mapping
from itertools import zip_longest

from lightsout.checker.trace import INPUTS, OUTPUTS, Exchange, Grid, Trace, from_port
from lightsout.formal.lights import linear
from lightsout.formal.lights.puzzle import Puzzle

Grids = dict[str, tuple[Grid, str]]
"""Grids by their titles, each with its symbols."""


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


def grids(trace: Trace, exchange: Exchange) -> Grids:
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
    sentences, shown = explanation(trace)
    parts = [
        "\n".join([headline(trace), *sentences]),
        side_by_side(shown),
        timeline(trace, max(0, end + 1 - last_cycles), end),
    ]
    return "\n\n".join(filter(None, parts))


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


def explanation(trace: Trace) -> tuple[list[str], Grids]:
    """Which way a counterexample's answer is wrong and what came before, and the grids to see."""
    exchanges = trace.exchanges()
    if not exchanges:
        return [], {}
    puzzle, last = trace.puzzle, exchanges[-1]
    lights, presses = symbols(puzzle.states)
    sentences, shown = [], grids(trace, last)
    if trace.rule == "solvable" and last.solvable:
        sentences.append("It said solvable, but no key clears the board.")
    elif trace.rule == "solvable" and not any(map(any, last.board)):
        sentences.append("It said unsolvable, but every light is off already.")
    elif trace.rule == "solvable":
        sentences.append("It said unsolvable, but this key clears the board.")
        shown["a right key"] = _some_key(last.board, puzzle), presses
    elif trace.rule == "key" and "left on" in shown:
        sentences.append("The key leaves these lights on.")
    elif trace.rule == "key":
        sentences.append("The key holds the code 3, which is no number of presses.")
    elif trace.rule == "fewest":
        shortest = _shortest_like(last.key, puzzle)
        given, needed = (sum(map(sum, key)) for key in (last.key, shortest))
        sentences.append(f"The key has {given} presses, but the board can be cleared in {needed}.")
        shown["shortest key"] = shortest, presses
    # A shortened trace keeps an earlier board only if the failure needs it.
    if len(exchanges) > 1:
        earlier = exchanges[-2]
        sentences.append(f"The board before it {_fate(earlier, puzzle)}.")
        shown = {"board before": (earlier.board, lights)} | shown
    return sentences, shown


def _some_key(board: Grid, puzzle: Puzzle) -> Grid:
    """A key for a solvable board, from the specification's algebra and not from any design."""
    key = -linear.solution(puzzle).inverse @ [light for row in board for light in row]
    return [list(map(int, row)) for row in key.reshape(puzzle.rows, -1) % puzzle.states]


def _shortest_like(key: Grid, puzzle: Puzzle) -> Grid:
    """The shortest key that does what this one does."""
    keys = (
        linear.quiet_patterns(puzzle).reshape(-1, puzzle.rows, puzzle.cols) + key
    ) % puzzle.states
    return list(keys[keys.sum(axis=(1, 2)).argmin()].tolist())


def _fate(exchange: Exchange, puzzle: Puzzle) -> str:
    if exchange.solvable is False:
        return "was answered as unsolvable"
    if len(exchange.key) == puzzle.rows:
        return "was answered with a key"
    return "was cut short by a reset"
