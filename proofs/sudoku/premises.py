"""No fact about the Sudoku core holds for nothing: on the 4×4 core, real runs meet each premise."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from lightsout.design.export import netlists
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.logic import Word, some
from lightsout.formal.sudoku.rules import Rules
from lightsout.proofs.engines.results import Job, Property, Result, Status, source_of
from lightsout.proofs.standalone import run_as_script
from lightsout.proofs.sudoku.facts import Invariant, Lemma
from lightsout.proofs.sudoku.search import FACTS
from lightsout.proofs.sudoku.step import Step
from lightsout.toolchain.gates.netlist import Wire

NAME = "sudoku.4x4.premises"
CYCLES = 16

# In octal, a row on the port reads as its digits.
SOLUTION = (0o4321, 0o2143, 0o3412, 0o1234)
EMPTY, CLASH, NEEDS_A_RETRY = (0, 0, 0, 0), (0o1100, 0, 0, 0), (0o3010, 0o0003, 0o4001, 0o0000)
RUNS = list(itertools.product([SOLUTION, EMPTY, CLASH, NEEDS_A_RETRY], range(4), range(4)))
"""A puzzle, and values for `i` and `j`. The runs are simulated side by side, a bit for each."""


def reach(folder: Path, seconds: float) -> Iterator[Result]:
    """Each premise of each lemma, invariant and theorem comes true in a run from a reset."""
    step = Step(netlists.elaborated(Sudoku(box=2)), Rules(box=2))
    values: dict[int, int] = defaultdict(int)

    def drive(word: Word, numbers: Sequence[int]) -> None:
        for place, wire in enumerate(word):
            values[wire.net] = sum((n >> place & 1) << run for run, n in enumerate(numbers))

    puzzles, i, j = zip(*RUNS, strict=True)
    drive(step.now.i, i)
    drive(step.now.j, j)
    for cell, digit in zip(step.now.solution, "".join(f"{n:o}" for n in SOLUTION), strict=True):
        drive(cell, [1 << int(digit) - 1] * len(RUNS))

    premises: dict[str, list[Wire]] = defaultdict(list)
    for cycle in range(CYCLES):
        step.advance()  # the first cycle keeps resetn at 0
        drive([step.now["resetn"], step.now["valid"]], [0b11] * len(RUNS))
        drive(step.now.wires["board_row"], [rows[cycle % 4] for rows in puzzles])
        for fact in FACTS:
            if isinstance(fact, Lemma | Invariant):
                for name, part in fact.parts(step).items():
                    premises[f"{fact.name}: {name}"].append(part.given)

    circuit = step.builder.finish({name: [some(cycles)] for name, cycles in premises.items()})
    inputs = {name: [values[net] for net in word] for name, word in circuit.inputs.items()}
    met = circuit.step({}, inputs, 0).outputs
    if missed := [name for name, [runs] in met.items() if not runs % 2 ** len(RUNS)]:
        yield Result(NAME, Status.UNDECIDED, detail=f"no run meets {', '.join(missed)}")
    else:
        yield Result(NAME, Status.COVERED, detail=f"all {len(met)} of them")


PROPERTY = Property(NAME, str(reach.__doc__), "simulation", source_of(reach))
JOBS = [Job(NAME, "Sudoku 4×4: covers", [PROPERTY], reach, 300, slow=True)]

if __name__ == "__main__":
    run_as_script(__file__)
