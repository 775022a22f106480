"""The Python API takes NumPy's integers, and raises what the manual says."""

import io
import math
import sys

import numpy as np
import pytest

import lightsout
from lightsout import cli
from lightsout.design import LightsOut

GRID = "11" + "." * 79


def test_numpy_integers_are_numbers():
    board = lightsout.random_board(*map(np.uint8, (20, 20, 3, 9, 1)))
    assert (board == lightsout.random_board(20, 20, 3, 9, 1)).all()
    assert lightsout.solve(np.zeros((17, 17)), np.int8(3)).solutions == 3**12
    assert lightsout.solve_sudoku(GRID, np.int64(5)).status == "invalid"


@pytest.mark.parametrize("timeout", [pytest.param(None, marks=pytest.mark.slow), math.inf])
def test_a_check_without_a_time_limit(timeout):
    two = np.int64(2)
    report = lightsout.check(LightsOut(two, two, two), rows=two, cols=two, timeout=timeout)
    assert report.verdict == "proven"


@pytest.mark.parametrize(
    "call, arguments, words",
    [
        (lightsout.solve, ([[1]], 2.0), "states must be 2 or 3, not 2.0"),
        (lightsout.solve, ([[1, 0], [1]],), "same length"),
        (lightsout.solve, ([[None]],), "not None"),
        (lightsout.random_board, (2.5,), "rows"),
        (lightsout.random_board, (5, 5, 2, "3"), "presses"),
        (lightsout.random_board, (5, 5, 2, 3, "a"), "seed"),
        (lightsout.solve_sudokus, (None,), "not None"),
        (lightsout.solve_sudoku, (GRID, True), "max_cycles"),
    ],
)
def test_a_bad_argument_is_a_value_error(call, arguments, words):
    with pytest.raises(ValueError, match=words):
        call(*arguments)


@pytest.mark.parametrize(
    "design, keywords, words",
    [
        (LightsOut, {}, r"a class.*LightsOut\(\)"),
        (None, {}, "not None"),
        ([3], {}, "not 3"),
        ("a.v", {"states": 2.0}, "states"),
        ("a.v", {"timeout": "9"}, "timeout"),
        ("a.v", {"timeout": math.nan}, "timeout"),
        ("a.v", {"ports": "clk=c"}, "ports"),
        ("a.v", {"top": 3}, "top"),
        ("a.v", {"output": 3}, "output"),
    ],
)
def test_check_refuses_a_bad_argument(design, keywords, words):
    with pytest.raises(lightsout.Refused, match=words):
        lightsout.check(design, **keywords)


@pytest.mark.parametrize("argv, code", [([], 2), (["solve"], 2), (["nope"], 2), (["--help"], 0)])
def test_main_returns_its_code(argv, code):
    assert cli.main(argv) == code


def test_closed_streams(capsys, monkeypatch):
    (closed := io.StringIO()).close()
    for stream in (None, closed):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream)
            assert cli.main(["solve", "10/01"]) == 2
        assert "standard output is closed" in capsys.readouterr().err
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stderr", stream)
            assert cli.main(["solve", "000/000", "--json"]) == 0
        assert capsys.readouterr().out.startswith("{")
