"""Solves puzzles on the simulated core."""

from collections.abc import Callable, Iterable

from lightsout.design.arguments import whole
from lightsout.solvers.sudoku import driver, grids, results
from lightsout.solvers.sudoku.results import SudokuResult as SudokuResult

MAX_CYCLES = 1_000_000


def solve_sudoku(puzzle: str, max_cycles: int = MAX_CYCLES) -> SudokuResult:
    """Solve a puzzle of 81 characters, row by row, with `.` or `0` for an empty cell."""
    return solve_sudokus([puzzle], max_cycles)[0]


def solve_sudokus(puzzles: str | Iterable[str], max_cycles: int = MAX_CYCLES) -> list[SudokuResult]:
    """Solve many puzzles. The simulator runs 64 of them in the time of one."""
    max_cycles = whole("max_cycles", max_cycles, 1)
    if isinstance(puzzles, str | bytes) or not isinstance(puzzles, Iterable):
        puzzles = [puzzles]
    return solve_all([grids.checked(puzzle) for puzzle in puzzles], max_cycles, lambda _: None)


def solve_all(puzzles: list[str], limit: int, advance: Callable[[int], None]) -> list[SudokuResult]:
    """The results for strings of 81 digits, with `limit` cycles for each."""
    return results.gather(
        puzzles, lambda cells: driver.answers(driver.simulator(), cells, limit), advance
    )
