"""Every bus request gets exactly one reply, and the core's answer reaches the registers unchanged.

The rules are in `formal/bus/monitor.py`, and `sby/bus.sby` says how SymbiYosys checks them. The
proofs take the core's outputs as free, so the registers differ only in the shape of a puzzle.
"""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path

from lightsout.design.bus.peripheral import Core, Peripheral
from lightsout.design.lights.core import LightsOut
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.bus import covers, invariants, monitor
from lightsout.formal.bus.harness import harness
from lightsout.proofs.engines.induction import Induction
from lightsout.proofs.engines.results import Job, Property, Result, properties
from lightsout.proofs.standalone import run_as_script

COVERS = properties("bus.cover", covers.COVERS, covers.covers, "SymbiYosys, cover")


def prove(
    core: Callable[[], Core], claims: list[Property], folder: Path, seconds: float
) -> Iterator[Result]:
    return Induction("bus.sby", harness(Peripheral(core())), folder, seconds).prove(claims)


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    return Induction("bus.sby", harness(Peripheral(LightsOut())), folder, seconds).cover(COVERS)


def job(core: Callable[[], Core], name: str, title: str = "", slow: bool = True) -> Job:
    claims = properties(name, monitor.RULES, monitor.BusMonitor.elaborate)
    claims += properties(f"{name}.invariant", invariants.INVARIANTS, invariants.invariants)
    run = functools.partial(prove, core, claims)
    return Job(name, f"The Wishbone peripheral: {title}", claims, run, 600, slow)


JOBS = [
    job(LightsOut, "bus.5x5", "5×5 Lights Out", slow=False),
    Job("bus.cover", "The Wishbone peripheral: covers", COVERS, cover, slow=True),
    job(functools.partial(LightsOut, fewest=True), "bus.fewest", "5×5, fewest presses"),
    job(Sudoku, "bus.sudoku", "9×9 Sudoku"),
    job(functools.partial(LightsOut, 32, 32, 3), "bus.largest", "32×32, three colours"),
]

if __name__ == "__main__":
    run_as_script(__file__)
