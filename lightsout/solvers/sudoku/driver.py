"""Plays puzzles through a simulated core's ports, one in each lane.

The simulator runs 64 copies of the core side by side, and a *lane* is one of them. It runs for a
*stretch* of cycles at a time, after which the outputs are read and free lanes get new puzzles.
"""

import itertools
import math
import pickle
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from lightsout.solvers.answer import Answer
from lightsout.toolchain import cache
from lightsout.toolchain.errors import ToolError
from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import ALL, LANES, Lanes, Simulator

_STRETCH = 64  # cycles
_SOURCE = "solvers/sudoku/driver.py"


@dataclass
class _Search:
    number: int
    size: int
    start: int  # the cycle in which the last row is taken
    cycles: int | None = None  # to the `done` that settles it
    solutions: int = 0
    keys: list[int] = field(default_factory=list)  # the cells of one after another


def netlist() -> Netlist:
    """The gates of the 9×9 core that enumerates, which the commands and the page share.

    Up to its first answer it is the plain core, cycle for cycle. Its proofs hold whatever its `x`
    bits are, so they are tied to 0 here.
    """

    def build() -> bytes:
        # Amaranth is slow to import, and a stored netlist does without it.
        from lightsout.design.export import netlists
        from lightsout.design.sudoku.core import Sudoku

        return pickle.dumps(netlists.without_x(netlists.elaborated(Sudoku(enumerate=True))))

    inputs = cache.Inputs((_SOURCE, "design", "toolchain"), cache.GATE_TOOLS)
    gates: Netlist = cache.value("sudoku-gates", inputs, build, pickle.loads)
    return gates


def simulator() -> Simulator:
    """A simulator of that netlist, with a state of its own."""
    return cache.simulator("sudoku", _SOURCE, lambda: Simulator(netlist()))


def answers(
    simulator: Simulator, puzzles: Iterable[Sequence[int]], max_cycles: int, count: int = 1
) -> Iterator[tuple[int, Answer]]:
    """Each puzzle's index and answer, as they finish. A puzzle is a code for each cell.

    `more` is always high. A lane is free once it has given `count` solutions, or has no more, and
    then gets a reset and the next puzzle.
    """
    waiting, width = enumerate(puzzles), len(simulator.netlist.inputs["board_row"])
    searches: dict[int, _Search] = {}
    for now in itertools.count(0, _STRETCH):
        inputs = {
            "resetn": np.full((_STRETCH, 1), ALL),
            "more": np.full((_STRETCH, 1), ALL),
            "valid": np.zeros((_STRETCH, 1), np.uint64),
            "board_row": np.zeros((_STRETCH, width), np.uint64),
        }
        free = [lane for lane in range(LANES) if lane not in searches]
        for lane, (number, codes) in zip(free, waiting, strict=False):
            size = math.isqrt(len(codes))
            _offer(inputs, lane, np.reshape(codes, (size, size)))
            searches[lane] = _Search(number, size, start=now + size)
        if not searches:
            return
        outputs = simulator.run(inputs, _STRETCH)
        if (inputs["valid"] & ~outputs["ready"]).any():
            raise ToolError("the Sudoku core was not ready for a row")
        for name in ("done", "key_valid"):
            outputs[name] &= inputs["resetn"]  # outputs are free during a reset
        speaking = int(np.bitwise_or.reduce(outputs["done"] | outputs["key_valid"], axis=None))
        for lane, search in list(searches.items()):
            if speaking >> lane & 1:
                _listen(search, outputs, lane, now, count)
            if answer := _answer(search, now + _STRETCH - 1, max_cycles):
                del searches[lane]
                yield search.number, answer


def _offer(inputs: dict[str, Lanes], lane: int, rows: Lanes) -> None:
    """Begin a stretch with a reset and the rows, in one lane."""
    size, mask = len(rows), np.uint64(1 << lane)
    bits = rows[:, ::-1, None] >> np.arange(size.bit_length()) & 1
    inputs["resetn"][0] &= ~mask
    inputs["valid"][1 : size + 1] |= mask
    inputs["board_row"][1 : size + 1] |= bits.reshape(size, -1).astype(np.uint64) * mask


def _listen(search: _Search, outputs: dict[str, Lanes], lane: int, now: int, count: int) -> None:
    """Note what one lane said in a stretch that began at `now`."""
    mask = np.uint64(1 << lane)
    for cycle in np.flatnonzero(outputs["done"] & mask):
        if search.cycles is None:
            solvable = bool(outputs["solvable"][cycle, 0] & mask)
            search.solutions += solvable
            if not solvable or search.solutions == count:
                search.cycles = now + int(cycle) - search.start
    if len(search.keys) < 2 * search.size**2:
        bits = outputs["key_row"][np.flatnonzero(outputs["key_valid"] & mask)] & mask != 0
        cells = bits.reshape(-1, search.size, search.size.bit_length())
        search.keys += np.packbits(cells, axis=2, bitorder="little")[:, ::-1].ravel().tolist()


def _answer(search: _Search, last: int, max_cycles: int) -> Answer | None:
    """The answer, if it is complete once the cycle `last` has run."""
    if search.cycles is None or search.cycles > max_cycles:
        return Answer(None, None) if last - search.start >= max_cycles else None
    if search.solutions and last < search.start + search.cycles + search.size:
        return None  # a key may still be on its way
    cells = search.size**2
    key, other = (
        search.keys[n * cells :][:cells] if n < search.solutions else None for n in (0, 1)
    )
    return Answer(search.cycles, key, other, search.solutions)
