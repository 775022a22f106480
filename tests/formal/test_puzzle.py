from hypothesis import given
from hypothesis import strategies as st

import oracle
from lightsout.formal.lights import linear
from lightsout.formal.lights.puzzle import Puzzle


@given(st.integers(1, 6), st.integers(1, 6), st.randoms(use_true_random=False))
def test_the_rule_and_its_solution_agree_with_brute_force(rows, cols, rng):
    puzzle = Puzzle(rows, cols)
    grid = [[rng.randrange(2) for _ in range(cols)] for _ in range(rows)]
    flat = [digit for row in grid for digit in row]
    lit = oracle.after([[0] * cols] * rows, grid)
    assert puzzle.lit_by(flat) == [light for row in lit for light in row]
    assert (linear.solution(puzzle).quiet @ flat % 2).any() != any(oracle.keys(grid))
