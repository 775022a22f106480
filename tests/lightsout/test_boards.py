import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import oracle
from helpers import public
from lightsout import Refused
from lightsout.readers import input_text
from lightsout.readers.lights import boards

ROWS = ["100", "011", "110"]
WIDE = ["1000", "0110"]


def read(text, **flags):
    data = text if isinstance(text, bytes) else text.encode()
    found = boards.Reader(input_text.decoded("f", data), **flags).boards()
    return [["".join(map(str, row)) for row in board] for board in found]


def test_public_spellings():
    for case in json.loads(public("boards/spellings.json").read_text()):
        try:
            assert read(case["text"]) == [case["rows"]], case
        except Refused as error:
            assert case.get("optional") or (case["rows"] is None and "--" in str(error)), case


@pytest.mark.parametrize(
    "text",
    [
        "*..\n.**\n**.",
        "🟨⬛⬛\n⬛🟨🟨\n🟨🟨⬛\ufe0f",
        "on off off\nOff On On\nON ON OFF",
        "A;B;C\nTRUE;FALSE;FALSE\nFALSE;TRUE;TRUE\nTRUE;TRUE;FALSE",
        "c1,c2,c3,,\n1.0,0.0,0.0,,\n0.0,1.0,1.0,,\n1.0,1.0,0.0,,\n,,,,",
        "1\t2\t3\n1\t0\t0\n\t\t\n0\t1\t1\n1\t1\t0",
        ",1,0,0\n,0,1,1\n,,,\n,1,1,0",
        "1. 0. 0.\n0. 1. 1.\n1. 1. 0.",
        "| a | b | c |\n|---|---|---|\n| x | - | - |\n| - | x | x |\n| x | x | - |",
        "+---+---+---+\n| 1 | 0 | 0 |\n+---+---+---+\n| 0 | 1 | 1 |\n+---+---+---+\n| 1 | 1 | 0 |",
        "┌───┐\n│O..│\n│.OO│\n│OO.│\n└───┘",
        "```text\n100\n011\n110\n```",
        "# a puzzle\n#..\n.##\n##.",
        "#\n# 1\n100  # top row\n// then\n011 // 1\n110",
        "Level 10\n--------\nMoves: 10\n100\n011\n110\nend",
        "Row 1: 100\nRow 2: 011\nRow 3: 110",
        "100\n\n011\n\n110",
        "100\n \n011\n110",
        "1E+00,0.00E+00,0\n0,1,1\n1,1,0",
        "100 011 110",
        "Rätsel № 1\n100  # für später\n// é\n011\n110".encode("cp1252", "ignore"),
        "Уровень 1\n100\n011\n110".encode("cp1251"),
        "Größe: 100/011/110".encode("cp1252"),
        "100\n011\n110".encode("utf-32"),
        '"100\\n011\\n110"',
        "[1][0][0]\n[0][1][1]\n[1][1][0]",
        "9'b100_011_110",
        "board = np.array([[1, 0, 0], [0, 1, 1], [1, 1, 0]], dtype=np.uint8)",
        "int b[3][3] = {\n  {1, 0, 0},\n  {0, 1, 1},\n  {1, 1, 0},\n};",
        '{"name": "one", "rows": ["100", "011", "110"], "states": 2, "solvable": true}',
    ],
)
def test_spellings(text):
    assert read(text) == [ROWS]


@pytest.mark.parametrize(
    "text, flags, expected",
    [
        ("XOO\nOXX\nXXO", {"lit": "x"}, [ROWS]),
        ("ABB\nBAA\nAAB", {"lit": "A"}, [ROWS]),
        ("011\n100\n001", {"lit": "0"}, [ROWS]),
        ("10000110", {"rows": 2}, [WIDE]),
        ("10000110\n10000110", {"rows": 2, "cols": 4}, [WIDE, WIDE]),
        ("1,0,0,0\n,,,\n0,1,1,0", {}, [WIDE]),
        ("100\n011\n110\n,,\n100\n011\n110", {}, [ROWS, ROWS]),
        ("100/011/110\n100/011/110", {}, [ROWS, ROWS]),
        ("Board 1\n1000\n0110\nBoard 2\n100\n011\n110", {}, [WIDE, ROWS]),
        ("dark\n##\n##\nsome\n#O\nO#\nend", {}, [["00", "00"], ["01", "10"]]),
        ("012\n201", {"states": 3}, [["012", "201"]]),
        ("[[1, 0, 1]]", {}, [["101"]]),
        ('{"a": ["100", "011", "110"], "b": "1 0 0, 0 1 1, 1 1 0"}', {}, [ROWS, ROWS]),
        ("Ooo\noOO\nOOo\n\noo\noo", {"lit": "O"}, [ROWS, ["00", "00"]]),
        ("x,X,X\nX,x,x\nx,x,X", {"lit": "x"}, [ROWS]),
        ("Жжж\nжЖЖ\nЖЖж", {"lit": "Ж"}, [ROWS]),
        ("board:\n  - O--\n  - -OO\n  - OO-", {}, [ROWS]),
        ("- [1, 0, 0]\n- [0, 1, 1]\n- [1, 1, 0]", {}, [ROWS]),
    ],
)
def test_flags_and_several_boards(text, flags, expected):
    assert read(text, **flags) == expected


@pytest.mark.parametrize(
    "text, flags, message",
    [
        ("XO\nOX", {}, "f:1:2: .*--lit"),
        ("10\n01", {"lit": "x"}, "--lit"),
        ("10\n21", {}, "f:2:1: .*--states 3"),
        ("100011", {}, "--rows"),
        ("10\n01", {"rows": 3}, "--rows is 3"),
        ("100\n01\n110", {}, "f:2:3: this row has 2 lights, not 3"),
        ("l0l0l\n01010\n11011", {}, "f:1:1: 'l'"),
        ("10101\n01010\n11011 oops", {}, "f:3:7"),
        ("ture,false\nfalse,true", {}, "f:1:1"),
        ("100/011/110\n\n100/0q1/110", {}, "f:3:6"),
        ("#DIV/0!,0,0\n0,1,1\n1,1,0", {}, "f:1:1"),
        ("1 0 0\n0 1 1\n1 unknown 0", {}, "f:3:3"),
        ("X X\n X X", {}, "f:2:2: a space"),
        ("oOo\nOOO\noOo", {}, "f:1:1: 'o' .*--lit"),
        ("xXx\nxxx\nxxx", {"lit": "o"}, "--lit"),
        ("1,,1\n1,1,", {}, "f:1:3: .*empty"),
        ("1,1,\n,1,1", {}, "f:2:1: .*empty"),
        ("1,0,0\n0,1,1\n,,\n1,1,0\n1,1,1", {}, "f:3:1: .*--rows"),
        ("[[1, 0], [0, 1]", {}, "never closed"),
        ("1\n" * 1001, {}, "limit"),
        (b"PK\3\4\0\0", {}, "not a text file"),
        (b"*..\n.\xb7*\n**.", {}, "f:2:2: .*save as UTF-8"),
        (b"\xb7\xb7\xb7\n*.*\n**.", {}, "f:1:1: .*save as UTF-8"),
        (b"R\xe4tsel\n*\xb7\xb7\n\xb7*\xb7", {}, "f:2:2: .*save as UTF-8"),
        (b"A\xb7\xb7\n\xb7AA\nAA\xb7", {"lit": "A"}, "f:1:2: .*save as UTF-8"),
        ("", {}, "no board"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusals(text, flags, message):
    with pytest.raises(Refused, match=message):
        read(text, **flags)


def grids(least=2, most=7):
    side = st.integers(least, most)
    return arrays(np.uint8, st.tuples(side, side), elements=st.integers(0, 1))


def strings(grid):
    return ["".join(map(str, row)) for row in grid]


@settings(max_examples=300)
@given(
    st.lists(grids(), min_size=1, max_size=3),
    st.sampled_from(["01", ".O", ".o", "-x", ".*", ("FALSE", "TRUE"), ("0.0", "1.0")]),
    st.sampled_from(["", " ", ",", ", ", ";", "\t", " | "]),
    st.sampled_from(["{}", '"{}"', "[{}]", "  {} "]),
    st.sampled_from(["", "Level 10\n", "# my first puzzle\n", "// 101\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
)
def test_round_trip(found, symbols, separator, around, title, end, encoding):
    separator = separator or " " * (len(symbols[0]) > 1)
    text = "\n".join(
        title
        + "".join(around.format(separator.join(symbols[d] for d in row)) + "\n" for row in grid)
        for grid in found
    )
    assert read(text.replace("\n", end).encode(encoding)) == list(map(strings, found))


@given(grids(most=30), st.sampled_from([None, 2]), st.sampled_from([int, float, bool]))
def test_what_programs_print(grid, indent, kind):
    typed, rows = grid.astype(kind), strings(grid)
    for text in (str(typed), repr(typed), str(typed.tolist()), json.dumps(rows, indent=indent)):
        assert read(text) == [rows]
    for board in (typed.tolist(), rows):
        assert read(json.dumps([board, board], indent=indent)) == [rows, rows]


@settings(max_examples=300)
@given(grids(least=3), st.sampled_from(["", " ", ","]), st.sampled_from("alIO#?%7x-"), st.data())
def test_a_typo_is_never_passed_over(grid, separator, typo, data):
    cells = [list(row) for row in strings(grid)]
    cells[1][:2] = "01"
    row = data.draw(st.sampled_from([0, 2, -1]))
    cells[row][data.draw(st.integers(0, grid.shape[1] - 1))] = typo
    with pytest.raises(Refused, match=f"f:{row % len(cells) + 1}:"):
        read("\n".join(map(separator.join, cells)))


@settings(max_examples=500)
@given(st.binary() | st.text() | st.text('0011#.-x2 ,;|/[]()\n\n"a:='), st.sampled_from([None, 2]))
def test_anything_is_read_or_refused(text, rows):
    with contextlib.suppress(Refused):
        assert all(oracle.grid(board) for board in read(text, rows=rows))
