"""The Sudoku core obeys the handshake rules at all times, and each of them is put to work.

The monitor is the one that watches Lights Out. `sby/sudoku.sby` says how SymbiYosys checks it.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

from lightsout.design.export import netlists
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal import contract, covers
from lightsout.formal.handshake import HandshakeMonitor
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.formal.sudoku import invariants
from lightsout.formal.sudoku.harness import harness
from lightsout.formal.sudoku.rules import Rules
from lightsout.proofs.engines import induction
from lightsout.proofs.engines.results import Job, Property, Result, source_of
from lightsout.proofs.standalone import run_as_script
from lightsout.proofs.sudoku.step import recorded
from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stimulus import Stimulus
from lightsout.toolchain.gates.waveform import write_vcd

COVERS = [
    Property(
        f"sudoku.4x4.cover.{name}",
        words,
        "SymbiYosys, cover",
        source_of(covers.covers, f'"{name}"'),
    )
    for name, words in (
        covers.COVERS | {"reset_while_waiting": "A reset comes while done is awaited."}
    ).items()
    if name != "back_to_back"  # left out by the configuration
]


class Bench(induction.AnyBench):
    """A folder with `sudoku.sby` and the harness around a Sudoku core."""

    def __init__(self, box: int, folder: Path, seconds: float) -> None:
        super().__init__("sudoku.sby", harness(Sudoku(box)), folder, seconds)
        self.box = box

    @functools.cached_property
    def netlist(self) -> Netlist:
        return netlists.elaborated(Sudoku(self.box))

    def replay(self, result: Result, stimulus: Stimulus) -> tuple[Result, bool]:
        write_vcd(self.folder / result.waveform, self.netlist, stimulus, "sudoku")
        return result, any(cycle["recorder.broken"] for cycle in self._recorded.replay(stimulus))

    @functools.cached_property
    def _recorded(self) -> Simulator:
        return Simulator(recorded(self.netlist, Rules(self.box)))


def properties(box: int) -> tuple[list[Property], list[Property]]:
    """The rules, and the invariants that their induction needs."""
    prefix, engine = f"sudoku.{box**2}x{box**2}.handshake", "SymbiYosys, induction"
    words = contract.handshake_rules(box**2, None)
    rules = [
        Property(f"{prefix}.{n}", words[n], engine, source_of(HandshakeMonitor, f'rule("{n}"'))
        for n in contract.HANDSHAKE_RULES
        if n != "deadline"
    ]
    return rules, [
        Property(
            f"{prefix}.invariant.{n}", text, engine, source_of(invariants.invariants, f'"{n}"')
        )
        for n, text in invariants.INVARIANTS.items()
    ]


def prove(box: int, folder: Path, seconds: float) -> Iterator[Result]:
    return Bench(box, folder, seconds).prove(*properties(box))


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    return Bench(2, folder, seconds).cover(COVERS)


def _job(box: int, slow: bool) -> Job:
    (rules, helpers), size = properties(box), box**2
    name, title = f"sudoku.{size}x{size}.handshake", f"Sudoku {size}×{size}: the handshake"
    return Job(name, title, rules + helpers, functools.partial(prove, box), 600, slow)


JOBS = [
    _job(box=2, slow=False),
    _job(box=3, slow=True),
    Job("sudoku.4x4.cover", "Sudoku 4×4: covers", COVERS, cover, 1200, slow=True),
]

if __name__ == "__main__":
    run_as_script(__file__)
