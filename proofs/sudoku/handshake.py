"""The Sudoku core obeys the handshake rules at all times, and each of them is put to work.

The monitor is the one that watches Lights Out. `sby/sudoku.sby` says how SymbiYosys checks it.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

from lightsout.design.sudoku.core import Sudoku
from lightsout.formal import contract, covers
from lightsout.formal.handshake import HandshakeMonitor
from lightsout.formal.sudoku import invariants
from lightsout.formal.sudoku.harness import harness
from lightsout.proofs.engines.induction import Induction
from lightsout.proofs.engines.results import Job, Property, Result, properties
from lightsout.proofs.standalone import run_as_script

_COVERS = covers.COVERS | {"reset_while_waiting": "A reset comes while done is awaited."}
del _COVERS["back_to_back"]  # the configuration leaves it out
COVERS = properties("sudoku.4x4.cover", _COVERS, covers.covers, "SymbiYosys, cover")


def prove(box: int, claims: list[Property], folder: Path, seconds: float) -> Iterator[Result]:
    return Induction("sudoku.sby", harness(Sudoku(box)), folder, seconds).prove(claims)


def cover(folder: Path, seconds: float) -> Iterator[Result]:
    return Induction("sudoku.sby", harness(Sudoku(box=2)), folder, seconds).cover(COVERS)


def _job(box: int, slow: bool) -> Job:
    size = box**2
    name, title = f"sudoku.{size}x{size}.handshake", f"Sudoku {size}×{size}: the handshake"
    claims = properties(name, contract.handshake_rules(size, deadline=None), HandshakeMonitor)
    claims += properties(f"{name}.invariant", invariants.INVARIANTS, invariants.invariants)
    return Job(name, title, claims, functools.partial(prove, box, claims), 600, slow)


JOBS = [
    _job(box=2, slow=False),
    _job(box=3, slow=True),
    Job("sudoku.4x4.cover", "Sudoku 4×4: covers", COVERS, cover, 1200, slow=True),
]

if __name__ == "__main__":
    run_as_script(__file__)
