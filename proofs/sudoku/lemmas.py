"""Lemmas: what the parts of the Sudoku core do in one clock cycle.

A lemma is proven once, and other proofs then use it in place of the part's gates. `search.py` says
which use which. `step.now` has the wires before the clock edge, and `step.next` those after it.
`design/sudoku/propagator.py` explains candidates, units, and hidden and locked digits.
"""

from lightsout.formal.logic import (
    Implication,
    Word,
    constant,
    either,
    equal,
    every,
    less,
    ones,
    plus,
    same,
    some,
    within,
)
from lightsout.formal.sudoku import invariants
from lightsout.formal.sudoku.invariants import Parts, agrees_with_solution, places, work_at
from lightsout.formal.sudoku.snapshot import Snapshot
from lightsout.proofs.sudoku.step import Step
from lightsout.toolchain.gates.netlist import Bit


def ram_remembers(step: Step) -> Parts:
    """A word of the RAM changes only when a push writes it, and is read back as it was."""
    now, parts = step.now, {}
    fits = ~now["stack.push"] | less(now.depth, now.capacity)
    for name, address in ("i", now.i), ("j", now.j):
        exists, word = fits & less(address, now.capacity), now.stored(address)
        written = now["stack.push"] & equal(address, now.depth)
        expected = either(written, now.wires["stack.top"], word)
        parts[f"write {name}"] = Implication(exists, same(step.next.stored(address), expected))
    read = less(now.i, now.capacity) & equal(plus(now.i, now.always), now.depth)
    data = same(step.next.wires["stack.read__data"], now.stored(now.i))
    return parts | {"read": Implication(read, data)}


def only_empty_cells_change(step: Step) -> Parts:
    """Only an empty cell has candidates, only during a search, and hidden digits are candidates."""
    now = step.now
    candidates, hidden = now.words("propagator.candidates__{}"), now.words("propagator.hidden__{}")
    holds = []
    for offered, found, filled in zip(candidates, hidden, now.filled, strict=True):
        is_open = [now.searching & ~filled] * len(offered)
        holds.append(every(within(offered, is_open) + within(found, offered)))
    return {"cells": Implication(now.always, holds)}


def solution_is_a_candidate(step: Step) -> Parts:
    """If a solution agrees with the grid, each digit that it has yet to place is a candidate."""
    now, given = step.now, _grid_agrees_with_solution(step.now)
    candidates = now.words("propagator.candidates__{}")
    cells = zip(now.solution, candidates, now.filled, strict=True)
    holds = [filled | bit for digit, offered, filled in cells for bit in within(digit, offered)]
    # A digit that is a candidate anywhere in a unit is one in the cell where the solution has it.
    units = [
        ~some(candidates[cell][n] for cell in unit)
        | some(candidates[cell][n] & now.solution[cell][n] for cell in unit)
        for unit in now.rules.units
        for n in range(now.rules.size)
    ]
    return {"cells": Implication(given, holds), "units": Implication(given, units)}


def round_is_sound(step: Step) -> Parts:
    """If a solution agrees with the grid, all that a round finds is true of it: no conflict."""
    now, given = step.now, _grid_agrees_with_solution(step.now)
    candidates, hidden = now.words("propagator.candidates__{}"), now.words("propagator.hidden__{}")
    cells = zip(now.wires["propagator.single"], candidates, now.solution, strict=True)
    singles = [~single | every(within(offered, digit)) for single, offered, digit in cells]
    locked = now.words("propagator.locked__{}")
    return {
        "single": Implication(given, singles),
        "hidden": Implication(given, now.rules.keeps(now.solution, hidden)),
        "locked": Implication(given, invariants.bans_allow_solution(now, locked)),
        "conflicts": Implication(given, [~bit for bit in now.wires["propagator.conflicts"]]),
    }


def conflicts_are_seen(step: Step) -> Parts:
    """A full grid in which a round finds no conflict is valid."""
    now = step.now
    given = every(now.filled) & every(~bit for bit in now.wires["propagator.conflicts"])
    return {"valid": Implication(given, now.rules.valid(now.digits))}


def found_is_tracked(step: Step) -> Parts:
    """A solution is found when the search ends at it, and stays so until another puzzle comes."""
    now, then = step.now, step.next
    goes_on = now["resetn"] & now.has_stack & then.has_stack
    solved = now["settled"] & now["full"]
    found = now.is_found | solved & now.grid_is_solution
    agrees = (solved | now.has_grid) & every(agrees_with_solution(now))
    return {
        "found": Implication(goes_on, same([then.is_found], [found])),
        "same puzzle": Implication(
            goes_on, same([then.solution_is_right], [now.solution_is_right])
        ),
        "full grid": Implication(agrees, [now.grid_is_solution]),
    }


def one_place_falls(step: Step) -> Parts:
    """A cycle of a search lowers one place of the work left, and leaves the higher places alone.

    `invariants.work_left` explains places. A retry lowers the place of the newest stack entry, and
    any other cycle lowers the place after that.
    """
    now, then = step.now, step.next
    goes_on = now.searching & now["resetn"] & ~then["done"]
    place = either(now["conflict"], now.depth, plus(now.depth, now.always))
    before, after = work_at(now), work_at(then)
    is_higher = some(now.i) & less(now.i, place)
    return {
        "place": Implication(goes_on, [some(equal(place, each) for each in places(now))]),
        "falls": Implication(goes_on & equal(now.i, place), [less(after, before)]),
        "higher": Implication(goes_on & is_higher, same(after, before)),
    }


def counting(part: Word, whole: Word) -> Bit:
    """A set has no more cells than one that contains it, and fewer unless the two are equal."""
    number = constant(0, part[: (len(part) + 1).bit_length()])
    few, many = ones(part, number), ones(whole, number)
    return ~every(within(part, whole)) | ~less(many, few) & (equal(part, whole) | less(few, many))


def counted_sets(step: Step) -> list[tuple[Word, Word]]:
    """The pairs of sets of cells whose sizes the proofs about the stack need to compare."""
    now = step.now
    top, later = now.entry(now.depth).filled, step.next.entry(now.i).filled
    nothing, everything = constant(0, top), constant(-1, top)
    return [(now.entry(now.i).filled, later), (top, later), (nothing, later), (top, everything)]


def _grid_agrees_with_solution(now: Snapshot) -> Bit:
    return now.searching & every(now.rules.valid(now.solution) + agrees_with_solution(now))
