"""On each bus, every request gets exactly one reply, and the core's answer comes out unchanged.

The rules are the monitors' in `formal/`, and `sby/bus.sby` says how SymbiYosys checks them. The
proofs take the core's outputs as free, so a wrapper differs only in the shape of a puzzle.
"""

import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from lightsout.design.bus.peripheral import Core
from lightsout.design.export.bus import WRAPPERS
from lightsout.design.lights.core import LightsOut
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.axi_lite import covers as axi_covers
from lightsout.formal.axi_lite import harness as axi_harness
from lightsout.formal.axi_lite import invariants as axi_invariants
from lightsout.formal.axi_lite import monitor as axi
from lightsout.formal.bus import covers, harness, invariants, monitor
from lightsout.formal.harness import Harness
from lightsout.formal.stream import covers as stream_covers
from lightsout.formal.stream import harness as stream_harness
from lightsout.formal.stream import invariants as stream_invariants
from lightsout.formal.stream import monitor as stream
from lightsout.proofs.engines.induction import Induction
from lightsout.proofs.engines.results import Job, Property, Result, properties
from lightsout.proofs.standalone import run_as_script


class Bus(NamedTuple):
    """What is claimed of one of `--bus`'s choices."""

    prefix: str  # of its proofs' names
    title: str
    harness: Callable[[Any], Harness]
    monitors: list[tuple[dict[str, str], Callable[..., object]]]  # rules, and where they are stated
    invariants: list[ModuleType]
    covers: ModuleType


_REGISTERS = (monitor.RULES, monitor.BusMonitor.elaborate)
BUSES = {
    "wishbone": Bus(
        "bus", "The Wishbone peripheral", harness.harness, [_REGISTERS], [invariants], covers
    ),
    "axi-lite": Bus(
        "bus.axi_lite",
        "The AXI4-Lite peripheral",
        axi_harness.harness,
        [(axi.RULES, axi.AxiLiteMonitor.elaborate), _REGISTERS],
        [axi_invariants, invariants],
        axi_covers,
    ),
    "axi-stream": Bus(
        "bus.axi_stream",
        "The AXI4-Stream wrapper",
        stream_harness.harness,
        [(stream.RULES, stream.StreamMonitor.elaborate)],
        [stream_invariants],
        stream_covers,
    ),
}


def harness_for(bus: str, core: Callable[[], Core]) -> Harness:
    """Around the very component that `--bus` exports."""
    return BUSES[bus].harness(WRAPPERS[bus](core()))


def prove(
    bus: str, core: Callable[[], Core], claims: list[Property], folder: Path, seconds: float
) -> Iterator[Result]:
    return Induction("bus.sby", harness_for(bus, core), folder, seconds).prove(claims)


def cover(bus: str, claims: list[Property], folder: Path, seconds: float) -> Iterator[Result]:
    return Induction("bus.sby", harness_for(bus, LightsOut), folder, seconds).cover(claims)


def job(bus: str, core: Callable[[], Core], name: str, title: str = "", slow: bool = True) -> Job:
    claims = [p for rules, where in BUSES[bus].monitors for p in properties(name, rules, where)]
    for each in BUSES[bus].invariants:
        claims += properties(f"{name}.invariant", each.INVARIANTS, each.invariants)
    run = functools.partial(prove, bus, core, claims)
    return Job(name, f"{BUSES[bus].title}: {title}", claims, run, 600, slow)


def _jobs(bus: str) -> list[Job]:
    prefix, title, *_, to_cover = BUSES[bus]
    claims = properties(f"{prefix}.cover", to_cover.COVERS, to_cover.covers, "SymbiYosys, cover")
    run = functools.partial(cover, bus, claims)
    largest = functools.partial(LightsOut, 32, 32, 3)
    return [
        job(bus, LightsOut, f"{prefix}.5x5", "5×5 Lights Out", slow=bus != "wishbone"),
        Job(f"{prefix}.cover", f"{title}: covers", claims, run, slow=True),
        job(bus, Sudoku, f"{prefix}.sudoku", "9×9 Sudoku"),
        job(bus, largest, f"{prefix}.largest", "32×32, three colours"),
    ]


_ENUMERATING = functools.partial(Sudoku, enumerate=True)
JOBS = [
    *_jobs("wishbone"),
    job("wishbone", functools.partial(LightsOut, fewest=True), "bus.fewest", "5×5, fewest presses"),
    job("wishbone", _ENUMERATING, "bus.enumerate", "9×9, enumerating"),
    *_jobs("axi-lite"),
    job("axi-lite", _ENUMERATING, "bus.axi_lite.enumerate", "9×9, enumerating"),
    *_jobs("axi-stream"),
]

if __name__ == "__main__":
    run_as_script(__file__)
