"""What is claimed of the Sudoku core, in every cycle after a reset."""

from lightsout.formal.logic import Implication, less, some
from lightsout.formal.sudoku.invariants import Parts, work_left
from lightsout.proofs.sudoku.step import Step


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
    falls = less(work_left(then), work_left(now))
    goes_on = now.searching & now["resetn"] & ~then["done"]
    return {"number": Implication(goes_on, [then.searching, falls])}
