"""A second proof of all the rules, for the exported Verilog, by the engine of `lightsout check`.

It needs no invariant, no lemma and no step on paper, and uses BDDs where the others use z3.
"""

from collections.abc import Iterator
from pathlib import Path

from lightsout.checker.search import verdict
from lightsout.checker.search.dut_with_monitor import DutWithMonitor
from lightsout.design.export import netlists
from lightsout.design.lights.core import LightsOut
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.proofs.engines.results import Job, Property, Result, source_of
from lightsout.proofs.standalone import run_as_script


def prove(folder: Path, seconds: float) -> Iterator[Result]:
    circuit = DutWithMonitor(netlists.exported(LightsOut()), Puzzle())
    yield verdict.as_result("checker.every_rule", circuit, folder, seconds)


_WORDS = f"Seen from its ports alone, the Verilog keeps: {', '.join(Puzzle().rules)}."
_PROPERTY = Property("checker.every_rule", _WORDS, "the checker, BDDs", source_of(prove))
JOBS = [Job("checker", "A second, independent proof", [_PROPERTY], prove)]

if __name__ == "__main__":
    run_as_script(__file__)
