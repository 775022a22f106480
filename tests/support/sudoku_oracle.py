"""Sudoku as an exact cover. It shares no code with the project. A grid is a list of digits."""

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
    size = math.isqrt(len(puzzle))
    choices = [
        _needs(cell, digit, size)
        for cell, clue in enumerate(puzzle)
        for digit in ([clue] if clue else range(1, size + 1))
    ]
    every = [_needs(cell, n + 1, size) for cell in range(len(puzzle)) for n in range(size)]
    return _cover(set().union(*every), choices)


def _cover(needs, choices):
    if not needs:
        return True
    ways = {need: [] for need in needs}
    for choice in choices:
        for need in choice:
            ways[need].append(choice)
    scarcest = min(ways, key=lambda need: (len(ways[need]), str(need)))
    return any(
        _cover(needs - choice, [other for other in choices if choice.isdisjoint(other)])
        for choice in ways[scarcest]
    )
