"""Gives puzzles to a core, simulated or real, and checks what it says."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from lightsout.solvers.answer import Answer
from lightsout.solvers.sudoku import grids
from lightsout.toolchain.errors import ToolError

Core = Callable[[Iterable[list[int]]], Iterable[tuple[int, Answer]]]
"""Takes puzzles, and gives each one's index and answer, in any order."""


@dataclass(frozen=True)
class SudokuResult:
    """`puzzle` and `grid` are 81 digits, and `cycles` run from the last row taken to `done`."""

    puzzle: str
    status: Literal["solved", "unsolvable", "invalid", "undecided"]
    grid: str | None = None
    cycles: int | None = None
    clashes: tuple[grids.Clash, ...] = ()


def gather(puzzles: list[str], core: Core, advance: Callable[[int], None]) -> list[SudokuResult]:
    """The results for strings of 81 digits, in their order. `advance` counts them as they come."""
    found = {
        number: SudokuResult(puzzle, "invalid", clashes=tuple(clashes))
        for number, puzzle in enumerate(puzzles)
        if (clashes := grids.clashes(puzzle))
    }
    advance(len(found))
    if searched := [number for number in range(len(puzzles)) if number not in found]:
        for index, answer in core(list(map(int, puzzles[number])) for number in searched):
            found[searched[index]] = _checked(puzzles[searched[index]], answer)
            advance(1)
    return [found[number] for number in range(len(puzzles))]


def _checked(puzzle: str, answer: Answer) -> SudokuResult:
    if answer.cycles is None:
        return SudokuResult(puzzle, "undecided")
    if answer.key is None:
        return SudokuResult(puzzle, "unsolvable", cycles=answer.cycles)
    grid = "".join(f"{code:x}" for code in answer.key)
    if not grids.solves(grid, puzzle):
        raise ToolError(f"the Sudoku core gave the wrong grid {grid} for the puzzle {puzzle}")
    return SudokuResult(puzzle, "solved", grid, answer.cycles)
