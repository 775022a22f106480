import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import assert_refused, json_lines, lightsout
from lightsout import random_board, solve

SIDES = st.integers(1, 6)


@given(SIDES, SIDES, st.sampled_from([2, 3]), st.integers(1, 80), st.integers(0, 1000))
def test_it_is_solvable_and_not_solved(rows, cols, states, presses, seed):
    board = random_board(rows, cols, states, presses, seed)
    assert board.shape == (rows, cols)
    assert 1 <= solve(board, states).presses <= presses


@pytest.mark.parametrize("rows, cols, states", [(5, 5, 2), (1, 9, 2), (9, 1, 3)])
def test_solve_reads_it_back(tmp_path, rows, cols, states):
    shape = ["--rows", rows, "--cols", cols, "--states", states]
    text = lightsout("random", "--presses", 3, "--seed", 7, *shape, cwd=tmp_path).stdout
    done = lightsout("solve", "-", "--json", "--states", states, cwd=tmp_path, stdin=text)
    expected = solve(random_board(rows, cols, states, 3, 7), states).key
    assert json_lines(done)[0]["key"] == ["".join(map(str, row)) for row in expected]


def test_no_presses_are_refused(tmp_path):
    assert_refused(lightsout("random", "--presses", 0, cwd=tmp_path), "--presses")
