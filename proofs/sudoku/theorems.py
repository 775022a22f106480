"""What is claimed of the Sudoku core, in every cycle after a reset."""

from lightsout.formal.logic import Implication, either, equal, every, less, plus, same, some
from lightsout.formal.sudoku.invariants import Parts, work_left
from lightsout.proofs.sudoku.step import Step

DEADLINE_4X4 = 40


def grid_is_valid(step: Step) -> Parts:
    """A grid that is reported has each digit once in each row, column and box."""
    now = step.now
    return {"key": Implication(now["recorder.key_is_whole"], now.rules.valid(now.key))}


def grid_keeps_clues(step: Step) -> Parts:
    """A grid that is reported keeps every clue that was taken."""
    now = step.now
    return {"key": Implication(now["recorder.key_is_whole"], now.rules.keeps(now.key, now.clues))}


def no_solution_is_missed(step: Step) -> Parts:
    """If any valid grid keeps every clue, solvable is high with done."""
    now = step.now
    return {"flag": Implication(now["done"] & now.solvable, [now["solvable"]])}


def stack_never_overflows(step: Step) -> Parts:
    """Nothing is pushed onto a full stack, and nothing is popped from an empty one."""
    now = step.now
    return {
        "push": Implication(now["stack.push"], [less(now.depth, now.capacity)]),
        "pop": Implication(now["stack.pop"], [some(now.depth)]),
    }


def search_ends(step: Step) -> Parts:
    """Until done or a reset, each cycle of a search lowers a natural number: the work left."""
    now, then = step.now, step.next
    goes_on = now.searching & now["resetn"] & ~then["done"]
    place = either(now["conflict"], now.depth, plus(now.depth, now.always))
    before, after = work_left(now), work_left(then)
    return {
        "one place falls": Implication(goes_on & equal(now.i, place), [less(after, before)]),
        "it exists": Implication(goes_on, [then.searching, some(place)]),
        "those above stay": Implication(
            goes_on & some(now.i) & less(now.i, place), same(after, before)
        ),
    }


def deadline(step: Step) -> Parts:
    """Unless a reset comes first, done comes within 40 cycles of the last row."""
    now = step.now
    last_row = now["valid"] & now["ready"] & ~step.next["ready"]
    cycles = [step.next.wires, *step.further(DEADLINE_4X4 - 1)]
    no_reset = every(wires["resetn"][0] for wires in [now.wires, *cycles])
    return {"done": Implication(last_row & no_reset, [some(wires["done"][0] for wires in cycles)])}
