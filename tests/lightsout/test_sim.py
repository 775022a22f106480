import pytest

import oracle
from helpers import assert_refused, json_lines, lightsout

PLUS = ["00000", "00100", "01110", "00100", "00000"]


def test_the_examples_and_every_board(tmp_path):
    done = lightsout("sim", cwd=tmp_path)
    assert done.returncode == 0
    assert "A lone corner light: no solution" in done.stdout
    assert "33,554,432 boards: 8,388,608 solvable, 25,165,824 unsolvable, 0 wrong" in done.stdout
    assert (tmp_path / "build/sim/boards.vcd").is_file()


def test_a_users_boards(tmp_path):
    text = "\n".join(PLUS) + "\n\nO . . . .\n" + ". . . . .\n" * 4
    done = lightsout("sim", "-", "--json", cwd=tmp_path, stdin=text)
    plus, corner = json_lines(done)
    assert oracle.clears(oracle.grid(plus["key"]), oracle.grid(PLUS))
    assert (corner["solvable"], corner["key"], corner["latency"]) == (False, None, 1)
    assert done.returncode == 1


@pytest.mark.parametrize(
    "text, place", [("00000\n00?00\n", ":2:3"), ("00000\n0000\n", ":2"), ("", "no board")]
)
def test_a_bad_board_is_refused(tmp_path, text, place):
    assert_refused(lightsout("sim", "-", cwd=tmp_path, stdin=text), place)
    assert not list(tmp_path.iterdir())
