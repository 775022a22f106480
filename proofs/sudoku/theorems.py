"""What is claimed of the Sudoku core, in every cycle after a reset.

A `step` is one clock cycle: `step.now` has the wires before the clock edge, and `step.next` those
after it. `Implication(given, holds)` reads as `if (given) assert (&holds);`. `now.clues` and
`now.key` are the rows that passed through the ports. `now.solution` is any grid at all, so a claim
about it is a claim about every grid. `search.py` says how each theorem is proven.
"""

from lightsout.formal.handshake import Phase
from lightsout.formal.logic import Implication, has_value, less, some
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
    """If any valid grid keeps every clue, solvable is high with done, unless that grid was sent.

    Only a core that enumerates can have sent a grid before. When it says that there are no more,
    every solution has been reported.
    """
    now = step.now
    is_due = now["done"] & now.solution_is_right & ~now.seen
    return {"flag": Implication(is_due, [now["solvable"]])}


def no_solution_is_repeated(step: Step) -> Parts:
    """No grid is reported twice for one puzzle, so the solutions run out."""
    now = step.now
    return {"key": Implication(now.sends_solution, [~now.seen])}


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


def done_comes(step: Step) -> Parts:
    """Seen at the ports: each cycle of the wait for done lowers that number, so the wait ends."""
    now, then = step.now, step.next
    waits = [
        has_value(each.wires["recorder.phase"], Phase.WAIT.value) & ~each["done"]
        for each in (now, then)
    ]
    still_waiting = waits[0] & now["resetn"] & ~then["done"]
    return {"wait": Implication(still_waiting, [waits[1], less(work_left(then), work_left(now))])}
