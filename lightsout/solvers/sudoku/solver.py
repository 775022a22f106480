"""Solves puzzles on the simulated core, and checks what it says."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from lightsout.solvers.sudoku import driver, grids
from lightsout.toolchain.errors import ToolError

MAX_CYCLES = 1_000_000

Core = Callable[[Iterable[list[int]], int], Iterable[tuple[int, driver.Answer]]]
"""Takes puzzles and a limit on the cycles, and gives each puzzle's index and answer."""


@dataclass(frozen=True)
class SudokuResult:
    """`puzzle` and `grid` are 81 digits, and `cycles` run from the last row taken to `done`."""

    puzzle: str
    status: Literal["solved", "unsolvable", "invalid", "undecided"]
    grid: str | None = None
    cycles: int | None = None
    clashes: tuple[grids.Clash, ...] = ()


def solve_sudoku(puzzle: str, max_cycles: int = MAX_CYCLES) -> SudokuResult:
    """Solve a puzzle of 81 characters, row by row, with `.` or `0` for an empty cell."""
    return solve_sudokus([puzzle], max_cycles)[0]


def solve_sudokus(puzzles: str | Iterable[str], max_cycles: int = MAX_CYCLES) -> list[SudokuResult]:
    """Solve many puzzles. The simulator runs 64 of them in the time of one."""
    if type(max_cycles) is not int or max_cycles < 1:
        raise ValueError(f"max_cycles must be a whole number from 1, not {max_cycles!r}")
    puzzles = [puzzles] if isinstance(puzzles, str) else puzzles
    return results([grids.checked(puzzle) for puzzle in puzzles], max_cycles)


def _simulated(
    puzzles: Iterable[list[int]], max_cycles: int
) -> Iterable[tuple[int, driver.Answer]]:
    return driver.answers(driver.simulator(), puzzles, max_cycles)


def results(
    puzzles: list[str],
    max_cycles: int,
    advance: Callable[[int], None] = lambda _: None,
    core: Core = _simulated,
) -> list[SudokuResult]:
    """The results for strings of 81 digits, in their order. `advance` hears of each at once."""
    found = {}
    for number, result in _as_they_finish(puzzles, max_cycles, core):
        found[number] = result
        advance(1)
    return [found[number] for number in range(len(puzzles))]


def _as_they_finish(
    puzzles: list[str], max_cycles: int, core: Core
) -> Iterator[tuple[int, SudokuResult]]:
    searched = []
    for number, puzzle in enumerate(puzzles):
        if clashes := grids.clashes(puzzle):
            yield number, SudokuResult(puzzle, "invalid", clashes=tuple(clashes))
        else:
            searched.append(number)
    if searched:
        codes = (list(map(int, puzzles[number])) for number in searched)
        for index, answer in core(codes, max_cycles):
            yield searched[index], _result(puzzles[searched[index]], answer)


def _result(puzzle: str, answer: driver.Answer) -> SudokuResult:
    if answer.cycles is None:
        return SudokuResult(puzzle, "undecided")
    if answer.key is None:
        return SudokuResult(puzzle, "unsolvable", cycles=answer.cycles)
    grid = "".join(f"{code:x}" for code in answer.key)
    if not grids.solves(grid, puzzle):
        raise ToolError(f"the Sudoku core gave the wrong grid {grid} for the puzzle {puzzle}")
    return SudokuResult(puzzle, "solved", grid, answer.cycles)
