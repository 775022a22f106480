"""Solves Sudoku on a device. Its grids are checked as the simulated core's are."""

from lightsout import terminal
from lightsout.design.bus.register_map import KINDS, Identity
from lightsout.host import device
from lightsout.solvers.sudoku import results


def solve_all(path: str, puzzles: list[str], max_cycles: int) -> list[results.SudokuResult]:
    wanted = Identity(KINDS["sudoku"], rows=9, cols=9, cell_bits=4)
    with device.opened(path, [wanted]) as [core], terminal.progress("Solving", len(puzzles)) as bar:
        return results.gather(
            puzzles, lambda grids: enumerate(core.solve(grid, max_cycles) for grid in grids), bar
        )
