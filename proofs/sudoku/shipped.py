"""The Verilog that `lightsout sudoku export` writes does only what the proven netlist can.

So every other proof in this folder holds for that file too.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

from lightsout.design.export import netlists, sudoku
from lightsout.design.sudoku.core import Sudoku
from lightsout.proofs.engines import equivalence
from lightsout.proofs.engines.results import Job, Property, Result, source_of
from lightsout.proofs.standalone import run_as_script
from lightsout.proofs.sudoku.prover import names
from lightsout.toolchain import yosys


def prove(box: int, enumerates: bool, name: str, folder: Path, seconds: float) -> Iterator[Result]:
    proven = netlists.elaborated(Sudoku(box, enumerates))
    shipped = yosys.gates_of_verilog(sudoku.verilog(Sudoku(box, enumerates)))
    yield equivalence.prove(name, proven, shipped, folder, seconds)


def _job(box: int, enumerates: bool) -> Job:
    size = box**2
    name = f"shipped.{names(box, enumerates)[0]}"
    words = f"The exported {size}×{size} core has the proven netlist's outputs and next state."
    claim = Property(name, words, equivalence.ENGINE, source_of(prove))
    run = functools.partial(prove, box, enumerates, name)
    return Job(name, "Sudoku: the exported Verilog", [claim], run, 600, slow=True)


JOBS = [_job(box, enumerates) for enumerates in (False, True) for box in (2, 3)]

if __name__ == "__main__":
    run_as_script(__file__)
