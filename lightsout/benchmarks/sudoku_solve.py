"""How long `lightsout sudoku solve` takes, once its simulator is cached."""

import random

from lightsout.benchmarks.table import Table, public_sudokus, timed
from lightsout.solvers.sudoku import driver, grids
from lightsout.solvers.sudoku.grids import INKALA


def measure() -> Table:
    driver.simulator()
    batch, rng = [p for each in public_sudokus().values() for p in each], random.Random(0)
    name = "the public sets" if batch else "shuffles of Inkala 2012"
    batch = batch or [grids.shuffled(INKALA, rng) for _ in range(450)]
    rows: list[list[object]] = []
    for title, puzzles, target in [("Inkala 2012", [INKALA], 1), (name, batch, 20)]:
        run = timed(["sudoku", "solve", "puzzles"], puzzles="\n".join(puzzles))
        seconds = run.seconds if run.code in (0, 1) else "failed"
        rows.append([title, len(puzzles), seconds, target, run.megabytes])
    method = "The whole process, with the simulator already compiled."
    columns = ["set", "puzzles", "seconds", "target", "MB"]
    return Table("The simulated Sudoku core", method, columns, rows)
