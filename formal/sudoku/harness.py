"""The circuit that SymbiYosys is given for a Sudoku core, which has no deadline."""

from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.harness import Harness
from lightsout.formal.sudoku.invariants import invariants
from lightsout.formal.sudoku.monitor import SudokuMonitor, covers


def harness(core: Sudoku) -> Harness:
    monitor = SudokuMonitor(core, rows=core.box**2)
    return Harness(core, monitor, invariants(core, monitor), lambda m: covers(m, monitor))
