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
from lightsout.formal.bus.harness import BusHarness
from lightsout.proofs.engines import monitored
from lightsout.proofs.engines.results import Job, Property, Result
from lightsout.proofs.standalone import run_as_script

COVERS = monitored.properties("bus.cover", covers.COVERS, covers.covers, "SymbiYosys, cover")


def bench(core: Core, folder: Path, seconds: float) -> monitored.Bench:
    return monitored.Bench("bus.sby", BusHarness(Peripheral(core)), folder, seconds)


def properties(name: str) -> tuple[list[Property], list[Property]]:
    """The rules, and the invariants that their induction needs."""
    return (
        monitored.properties(name, monitor.RULES, monitor.BusMonitor.elaborate),
        monitored.properties(f"{name}.invariant", invariants.INVARIANTS, invariants.invariants),
    )


def prove(core: Callable[[], Core], name: str, folder: Path, seconds: float) -> Iterator[Result]:
    return bench(core(), folder, seconds).prove(*properties(name))


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    return bench(LightsOut(), folder, seconds).cover(COVERS)


def job(core: Callable[[], Core], name: str, title: str = "", slow: bool = True) -> Job:
    (rules, helpers), run = properties(name), functools.partial(prove, core, name)
    return Job(name, f"The Wishbone peripheral: {title}", rules + helpers, run, 600, slow)


JOBS = [
    job(LightsOut, "bus.5x5", "5×5 Lights Out", slow=False),
    Job("bus.cover", "The Wishbone peripheral: covers", COVERS, cover, slow=True),
    job(functools.partial(LightsOut, fewest=True), "bus.fewest", "5×5, fewest presses"),
    job(Sudoku, "bus.sudoku", "9×9 Sudoku"),
    job(functools.partial(LightsOut, 32, 32, 3), "bus.largest", "32×32, three colours"),
]

if __name__ == "__main__":
    run_as_script(__file__)
