"""How long `lightsout sudoku solve` takes, once its simulator is cached."""

import random
import tempfile
from pathlib import Path

from lightsout.benchmarks.table import Table, public_data, timed
from lightsout.readers.sudoku import reader
from lightsout.solvers.sudoku import driver, grids
from lightsout.solvers.sudoku.grids import INKALA


def measure() -> Table:
    driver.simulator()
    paths, rng = sorted((public_data() / "sudoku").glob("*.txt")), random.Random(0)
    batch = [puzzle for path in paths for puzzle in reader.read(path.name, path.read_bytes())]
    name = "the public sets" if batch else "shuffles of Inkala 2012"
    batch = batch or [grids.shuffled(INKALA, rng) for _ in range(450)]
    rows: list[list[object]] = []
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
        for title, puzzles, target in [("Inkala 2012", [INKALA], 1), (name, batch, 20)]:
            Path(folder, "puzzles.txt").write_text("\n".join(puzzles))
            run = timed(["sudoku", "solve", "puzzles.txt"], folder)
            seconds = run.seconds if run.code in (0, 1) else "failed"
            rows.append([title, len(puzzles), seconds, target, run.megabytes])
    method = "The whole process, with the simulator already compiled."
    return Table(
        "The simulated Sudoku core", method, ["set", "puzzles", "seconds", "target", "MB"], rows
    )
