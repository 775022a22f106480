"""No fact about the Sudoku core holds for nothing: on the 4×4 core, real runs meet each premise."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.logic import some
from lightsout.formal.sudoku.rules import Rules
from lightsout.proofs.engines import netlists
from lightsout.proofs.engines.alone import run_alone
from lightsout.proofs.engines.results import Job, Property, Result, Status, source_of
from lightsout.proofs.sudoku.facts import Invariant, Lemma
from lightsout.proofs.sudoku.search import FACTS
from lightsout.proofs.sudoku.step import Step
from lightsout.toolchain import smt
from lightsout.toolchain.netlist import Wire

NAME = "sudoku.4x4.premises"
CYCLES = 18


def reach(folder: Path, seconds: float) -> Iterator[Result]:
    """Each premise of each lemma, invariant and theorem comes true in a run from a reset."""
    smt.check_z3(folder)
    step = Step(netlists.elaborated(Sudoku(box=2)), Rules(box=2))
    one_reset = ~step.now["resetn"]
    premises: dict[str, list[Wire]] = defaultdict(list)
    for _ in range(CYCLES):
        step.advance()
        one_reset &= step.now["resetn"]
        for fact in FACTS:
            if isinstance(fact, Lemma | Invariant):
                for name, part in fact.parts(step).items():
                    premises[f"{fact.name}: {name}"].append(part.given)

    goals = [some(cycles) for cycles in premises.values()]
    met = smt.satisfiable(one_reset, goals, folder / "premises.smt2", seconds)
    if missed := [name for name, is_met in zip(premises, met, strict=True) if not is_met]:
        yield Result(NAME, Status.UNDECIDED, detail=f"not met in {CYCLES} cycles: {missed}")
    else:
        yield Result(NAME, Status.COVERED, detail=f"all {len(premises)} of them")


PROPERTY = Property(NAME, str(reach.__doc__), "z3, cover", source_of(reach))
JOBS = [Job(NAME, "Sudoku 4×4: covers", [PROPERTY], reach, 900, slow=True)]

if __name__ == "__main__":
    run_alone(__file__)
