"""The Sudoku core's cycles on each set of puzzles, its area, and its time at the routed rate."""

import random
import statistics

from lightsout.benchmarks.table import Table, public_sudokus
from lightsout.design.export import sudoku
from lightsout.design.sudoku.core import Sudoku
from lightsout.solvers.sudoku import grids, solver
from lightsout.solvers.sudoku.grids import INKALA
from lightsout.toolchain import ecp5
from lightsout.toolchain.errors import ToolError

_SHUFFLES = 400
# In microseconds. These are quoted, and not measured by this benchmark.
_FPGA = {"Inkala 2012": "34,757"}  # plain backtracking
_TDOKU = {"Inkala 2012": 48, "top95": 8.4, "clue17": 4.6, "forum_hardest_1106": 63}


def measure() -> Table:
    counted = cycles()
    routed = ecp5.route(sudoku.verilog(Sudoku()))
    rows: list[list[object]] = [
        [name, round(n), round(n / routed.mhz, 1), _TDOKU.get(name, ""), _FPGA.get(name, "")]
        for name, n in counted.items()
    ]
    method = (
        f"{routed.luts:,} LUT4, {routed.flip_flops:,} flip-flops and {routed.block_rams} block "
        f"RAMs, routed at {routed.mhz} MHz: {ecp5.METHOD} Cycles run from the last row to done, "
        "and are means unless marked. The times of tdoku, in software, and of plain backtracking "
        "on an FPGA at 50 MHz are quoted."
    )
    columns = ["puzzles", "cycles", "µs", "tdoku µs", "backtracking µs"]
    return Table("The Sudoku core's speed", method, columns, rows)


def cycles() -> dict[str, float]:
    """The figure for each set, from the simulated gates."""
    found = {"Inkala 2012": statistics.mean(_counts([INKALA]))}
    found[f"Inkala 2012, {_SHUFFLES} shuffles"] = statistics.mean(_counts(_shuffles(INKALA)))
    for name, puzzles in public_sudokus().items():
        if name != "inkala2012":
            found[name] = statistics.mean(_counts(puzzles))
        if name.startswith("norvig"):
            counts = sorted(_counts(_shuffles(puzzles[0])))
            found[f"{name}, 9 in 10 shuffles"] = counts[_SHUFFLES * 9 // 10 - 1]
    return found


def _counts(puzzles: list[str]) -> list[float]:
    counts = [result.cycles for result in solver.solve_sudokus(puzzles)]
    if None in counts:
        raise ToolError(f"the puzzle {puzzles[counts.index(None)]} was not decided")
    return list(filter(None, counts))


def _shuffles(puzzle: str) -> list[str]:
    rng = random.Random(0)
    return [grids.shuffled(puzzle, rng) for _ in range(_SHUFFLES)]
