"""Settles facts about a Sudoku core, each after those that it uses."""

import functools
import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from lightsout.design.export import netlists
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.sudoku.rules import Rules
from lightsout.proofs.engines.results import Job, Result, Status, stated_by
from lightsout.proofs.sudoku import bdds
from lightsout.proofs.sudoku.facts import BLOCKS, Fact, Identity, Invariant, Lemma, Obligation
from lightsout.proofs.sudoku.step import Step
from lightsout.toolchain import smt
from lightsout.toolchain.gates.netlist import Wire
from lightsout.toolchain.gates.waveform import write_vcd


def names(box: int, enumerates: bool) -> tuple[str, str]:
    """What the names of a core's proofs begin with, and their titles."""
    size = box**2
    if enumerates:
        return f"sudoku.enumerate.{size}x{size}", f"Sudoku {size}×{size}, enumerating"
    return f"sudoku.{size}x{size}", f"Sudoku {size}×{size}"


def job(box: int, enumerates: bool, facts: Sequence[Fact], seconds: int, slow: bool) -> Job:
    """Prove some facts. The job also proves all that they use, so that it stands alone."""
    prefix, title = names(box, enumerates)
    properties = [stated_by(prefix, fact.statement, _engine(fact)) for fact in facts]
    run = functools.partial(_run, box, enumerates, prefix, facts)
    return Job(f"{prefix}.search", f"{title}: the search", properties, run, seconds, slow)


def _engine(fact: Fact) -> str:
    if isinstance(fact, Invariant):
        return "z3, induction"
    return "BDDs" if isinstance(fact, Identity) or fact.selects else "z3"


def _run(
    box: int, enumerates: bool, prefix: str, facts: Sequence[Fact], folder: Path, seconds: float
) -> Iterator[Result]:
    smt.check_z3()
    prover = Prover(Step(netlists.elaborated(Sudoku(box, enumerates)), Rules(box)), folder, seconds)
    for fact in facts:
        yield replace(prover.settle(fact), name=f"{prefix}.{fact.name}")


class Prover:
    """z3's queries, a log for each fact and the waveform of a failure stay in `folder`."""

    def __init__(self, step: Step, folder: Path, seconds: float) -> None:
        self.step, self.folder, self.seconds = step, folder, seconds
        self._blocks = {block: block(step) for block in BLOCKS}
        self._results: dict[str, Result] = {}
        self._known: dict[str, list[Wire]] = {}

    def settle(self, fact: Fact) -> Result:
        """A fact is proven only if all that it uses is."""
        if fact.name not in self._results:
            self._results[fact.name] = result = self._attempt(fact)
            if result.status is Status.PROVEN:
                self._known[fact.name] = fact.known(self.step)
        return self._results[fact.name]

    def _attempt(self, fact: Fact) -> Result:
        for used in fact.uses:
            if (result := self.settle(used)).status is not Status.PROVEN:
                detail = f"it rests on {used.name}, which is {result.status}"
                return Result(fact.name, Status.UNDECIDED, detail=detail, log=result.log)
        if isinstance(fact, Identity):
            holds = bdds.holds_of_all_sets(fact.statement, self.step.now.rules.cells)
            return Result(fact.name, Status.PROVEN if holds else Status.FAILED)

        result = Result(fact.name, Status.ERROR, detail="it claims nothing")
        known = [bit for used in fact.uses for bit in self._known[used.name]]
        with (self.folder / f"{fact.name}.log").open("w", buffering=1) as log:
            print("Uses:", ", ".join(used.name for used in fact.uses) or "nothing", file=log)
            for obligation in fact.obligations(self.step, known):
                print(f"{obligation.name}, {len(obligation.claim.holds)} goals:", end=" ", file=log)
                start, result = time.monotonic(), self._discharge(fact, obligation)
                print(f"{result.status}, {time.monotonic() - start:.1f} s", result.detail, file=log)
                if result.status is not Status.PROVEN:
                    break
        return replace(result, log=f"{fact.name}.log")

    def _discharge(self, fact: Lemma | Invariant, obligation: Obligation) -> Result:
        name, known, (given, goals) = obligation
        premise, query = known & given, self.folder / f"{fact.name}.{name}.smt2".replace(" ", "_")
        if isinstance(fact, Lemma) and fact.selects:
            questions = [~premise, *(~premise | goal for goal in goals)]
            possible, *doubts = bdds.unproven(questions, fact.selects(self.step))
        else:
            opened = fact.opens if isinstance(fact, Lemma) else ()
            free = [
                w for block, wires in self._blocks.items() if block not in opened for w in wires
            ]
            questions = [given, *(~goal for goal in goals)]
            possible, *doubts = smt.satisfiable(premise, questions, query, self.seconds, free)

        # A free wire may have taken a value that its gates cannot give it, so ask again with them.
        for number in itertools.compress(itertools.count(), doubts):
            ones = smt.satisfy(
                premise & ~goals[number], self.seconds, query.with_suffix(".uncut.smt2")
            )
            if ones is not None:
                return self._failure(fact, f"goal {number} of '{name}'", ones)
        if not possible:
            detail = f"the premise of '{name}' never comes true"
            return Result(fact.name, Status.UNDECIDED, detail=detail)
        return Result(fact.name, Status.PROVEN)

    def _failure(self, fact: Fact, goal: str, ones: set[int]) -> Result:
        waveform = f"{fact.name}.vcd"
        write_vcd(self.folder / waveform, self.step.netlist, self.step.stimulus(ones), "sudoku")
        detail = f"{goal} is false, from a state that the facts it uses allow"
        return Result(fact.name, Status.FAILED, detail=detail, waveform=waveform)
