"""The kinds of fact about the Sudoku core, and what must be shown for each.

A fact holds in every cycle after the first, which is a reset. It can use only facts that were made
before it, so no argument runs in a circle.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lightsout.formal.logic import Implication, Word, every
from lightsout.formal.sudoku.invariants import Parts, places
from lightsout.formal.sudoku.snapshot import Snapshot
from lightsout.proofs.sudoku.step import Step
from lightsout.toolchain.gates.netlist import Bit

Block = Callable[[Step], Word]
"""The outputs of a part of the circuit. A proof takes them for free inputs, unless it opens it."""

BLOCKS: list[Block] = [Step.ram, Step.candidates, Step.findings, Step.sizes]


class Obligation(NamedTuple):
    """A question for z3: where `known` is 1, `claim` holds."""

    name: str
    known: Bit
    claim: Implication


class _Named:
    """The statement gives a fact its name, and with the first line of its docstring its words."""

    statement: Callable[..., object]

    @property
    def name(self) -> str:
        return self.statement.__name__


@dataclass(frozen=True)
class Lemma(_Named):
    """Follows, within one step, from the facts that it uses. With `selects`, BDDs decide it."""

    statement: Callable[[Step], Parts]
    uses: Sequence["Fact"] = ()
    opens: Sequence[Block] = ()
    selects: Block | None = None

    def parts(self, step: Step) -> Parts:
        return self.statement(step)

    def known(self, step: Step) -> list[Bit]:
        return [part.bit for part in self.parts(step).values()]

    def obligations(self, step: Step, known: Sequence[Bit]) -> Iterator[Obligation]:
        for name, part in self.parts(step).items():
            yield Obligation(name, every([step.now.always, *known]), part)


class ForEachPlace(Lemma):
    """A lemma that is proven for any `i`, and then used with each place of the work left."""

    def known(self, step: Step) -> list[Bit]:
        return [part.bit for i in places(step.now) for part in self.parts(step.at(i)).values()]


@dataclass(frozen=True)
class Invariant(_Named):
    """Proven by induction: a reset makes it true from any state, and each cycle keeps it true."""

    statement: Callable[[Snapshot], Parts]
    uses: Sequence["Fact"] = ()

    def parts(self, step: Step) -> Parts:
        return self.statement(step.now)

    def known(self, step: Step) -> list[Bit]:
        return [part.bit for now in step.now.instances() for part in self.statement(now).values()]

    def obligations(self, step: Step, known: Sequence[Bit]) -> Iterator[Obligation]:
        afterwards, running = self.statement(step.next), step.now["resetn"]
        whole = [part.bit for part in afterwards.values()]
        yield Obligation("after a reset", step.now.always, Implication(~running, whole))
        before = every([running, *known, *self.known(step)])
        for name, part in afterwards.items():
            yield Obligation(name, before, part)


@dataclass(frozen=True)
class Identity(_Named):
    """True of any two sets of cells, as BDDs show. `pairs` are those that it is applied to."""

    statement: Callable[[Word, Word], Bit]
    pairs: Callable[[Step], list[tuple[Word, Word]]]
    uses: Sequence["Fact"] = ()

    def known(self, step: Step) -> list[Bit]:
        return [self.statement(*pair) for pair in self.pairs(step)]


Fact = Lemma | Invariant | Identity
