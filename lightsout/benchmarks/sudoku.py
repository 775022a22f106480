"""The Sudoku core's cycles on each set of puzzles, its area, and its time at the routed rate."""

import random
import statistics
from collections.abc import Callable, Iterator, Sequence

from lightsout.benchmarks.table import Table, public_data
from lightsout.design.export import sudoku
from lightsout.design.sudoku.core import Sudoku
from lightsout.readers.sudoku import reader
from lightsout.solvers.sudoku import grids, solver
from lightsout.solvers.sudoku.grids import INKALA
from lightsout.toolchain import ecp5
from lightsout.toolchain.errors import ToolError

_SHUFFLES = 400
# In microseconds. These are quoted, and not measured by this benchmark.
_BACKTRACKING = {"Inkala 2012": "34,757"}
_TDOKU = {"Inkala 2012": 48, "top95": 8.4, "clue17": 4.6, "forum_hardest_1106": 63}

_Statistic = Callable[[Sequence[int]], float]


def measure() -> Table:
    counted = cycles()
    routed = ecp5.route(sudoku.verilog(Sudoku()))
    rows: list[list[object]] = [
        [
            name,
            round(n),
            round(n / routed.mhz, 1),
            _TDOKU.get(name, ""),
            _BACKTRACKING.get(name, ""),
        ]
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
    found = {}
    for name, puzzles, statistic in _sets():
        counts = [result.cycles for result in solver.solve_sudokus(puzzles)]
        if None in counts:
            raise ToolError(f"a puzzle of {name} was not decided")
        found[name] = statistic([count for count in counts if count])
    return found


def _sets() -> Iterator[tuple[str, list[str], _Statistic]]:
    def shuffles(puzzle: str) -> list[str]:
        rng = random.Random(0)
        return [grids.shuffled(puzzle, rng) for _ in range(_SHUFFLES)]

    def nine_in_ten(counts: Sequence[int]) -> float:
        return sorted(counts)[len(counts) * 9 // 10 - 1]

    yield "Inkala 2012", [INKALA], statistics.mean
    yield f"Inkala 2012, {_SHUFFLES} shuffles", shuffles(INKALA), statistics.mean
    for path in sorted((public_data() / "sudoku").glob("*.txt")):
        puzzles = reader.read(path.name, path.read_bytes())
        if path.stem != "inkala2012":
            yield path.stem, puzzles, statistics.mean
        if path.stem.startswith("norvig"):
            yield f"{path.stem}, 9 in 10 shuffles", shuffles(puzzles[0]), nine_in_ten
