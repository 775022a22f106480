"""Sudoku as an exact cover. It shares no code with the project. A grid is a list of digits."""

import functools
import math

# Arto Inkala's 2012 puzzle.
INKALA = "800000000003600000070090200050007000000045700000100030001000068008500010090000400"
SOLVED = "812753649943682175675491283154237896369845721287169534521974368438526917796318452"


def _needs(cell, digit, size):
    """What a digit in a cell uses up."""
    box = math.isqrt(size)
    row, column = divmod(cell, size)
    return {
        cell,
        ("row", row, digit),
        ("column", column, digit),
        (row // box, column // box, digit),
    }


def is_solution(grid, puzzle):
    size = math.isqrt(len(puzzle))
    used = set().union(*(_needs(cell, digit, size) for cell, digit in enumerate(grid)))
    return (
        len(used) == 4 * len(puzzle)
        and all(1 <= digit <= size for digit in grid)
        and all(clue in (0, digit) for clue, digit in zip(puzzle, grid, strict=True))
    )


def solvable(puzzle):
    return solutions(puzzle, 1) == 1


def solutions(puzzle, limit):
    """Their number, or `limit` if there are at least that many."""
    size = math.isqrt(len(puzzle))
    choices = {
        (cell, digit): sorted(_needs(cell, digit, size), key=str)
        for cell, clue in enumerate(puzzle)
        for digit in ([clue] if clue else range(1, size + 1))
    }
    ways = {need: set() for need in _every_need(size)}
    for choice, needs in choices.items():
        for need in needs:
            ways[need].add(choice)
    return _covers(ways, choices, limit)


@functools.cache
def _every_need(size):
    every = [_needs(cell, n + 1, size) for cell in range(size**2) for n in range(size)]
    return sorted(set().union(*every), key=str)


def _covers(ways, choices, limit):
    """`ways` has the choices that could still meet each open need. It is left as it was."""
    if not ways:
        return 1
    found = 0
    for choice in sorted(min(ways.values(), key=len)):
        met = {need: ways.pop(need) for need in choices[choice]}
        rivals = set().union(*met.values())
        barred = [(need, rival) for rival in rivals for need in choices[rival] if need in ways]
        for need, rival in barred:
            ways[need].remove(rival)
        found += _covers(ways, choices, limit - found)
        for need, rival in barred:
            ways[need].add(rival)
        ways.update(met)
        if found == limit:
            break
    return found
