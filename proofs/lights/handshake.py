"""The 5×5 core obeys the five handshake rules at all times, and each of them is put to work.

The properties are in `formal/`, and `sby/handshake.sby` says how SymbiYosys checks them.
"""

from collections.abc import Iterator
from pathlib import Path

from lightsout.design.lights.core import LightsOut
from lightsout.formal import contract, covers
from lightsout.formal.handshake import HandshakeMonitor
from lightsout.formal.lights import invariants
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.proofs.engines import induction
from lightsout.proofs.engines.results import Job, Property, Result, source_of
from lightsout.proofs.standalone import run_as_script

RULES = [
    Property(
        f"handshake.{name}",
        Puzzle().rules[name],
        "SymbiYosys, induction",
        source_of(HandshakeMonitor, f'rule("{name}"'),
    )
    for name in contract.HANDSHAKE_RULES
]
INVARIANTS = [
    Property(
        f"handshake.invariant.{name}",
        words,
        "SymbiYosys, induction",
        source_of(invariants.invariants, f'"{name}"'),
    )
    for name, words in invariants.INVARIANTS.items()
]
COVERS = [
    Property(f"cover.{name}", words, "SymbiYosys, cover", source_of(covers.covers, f'"{name}"'))
    for name, words in covers.COVERS.items()
]


def prove(folder: Path, seconds: float) -> Iterator[Result]:
    return induction.Bench(LightsOut(), folder, seconds).prove(RULES, INVARIANTS)


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    return induction.Bench(LightsOut(), folder, seconds).cover(COVERS)


JOBS = [
    Job("handshake", "The handshake, for all time", RULES + INVARIANTS, prove),
    Job("cover", "Covers: the rules are put to work", COVERS, cover),
]

if __name__ == "__main__":
    run_as_script(__file__)
