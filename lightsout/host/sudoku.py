"""Solves Sudoku on a device. Its grids are checked as the simulated core's are."""

from collections.abc import Iterable, Iterator

from lightsout import terminal
from lightsout.design.bus.register_map import KINDS, Identity
from lightsout.host import device
from lightsout.solvers.sudoku import solver
from lightsout.solvers.sudoku.driver import Answer
from lightsout.solvers.sudoku.solver import SudokuResult


def results(path: str, puzzles: list[str], max_cycles: int) -> list[SudokuResult]:
    wanted = Identity(KINDS["sudoku"], rows=9, cols=9, cell_bits=4)
    with (
        device.opened(path, [wanted]) as [core],
        terminal.progress("Solving", len(puzzles)) as step,
    ):

        def answers(grids: Iterable[list[int]], limit: int) -> Iterator[tuple[int, Answer]]:
            return enumerate(core.solve(grid, limit) for grid in grids)

        return solver.results(puzzles, max_cycles, step, answers)
