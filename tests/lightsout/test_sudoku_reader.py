"""The Sudoku reader gives the puzzles that were written, or refuses."""

import contextlib
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightsout.readers.sudoku import reader
from lightsout.toolchain.errors import Refused
from sudoku_oracle import INKALA, SOLVED

DOTS = INKALA.replace("0", ".")
HOLLOW = "0" * 9 + INKALA[9:36] + "0" * 9 + INKALA[45:72] + "0" * 9

puzzles = st.text("0000000123456789", min_size=81, max_size=81).filter(lambda p: "0" in p)


def read(text):
    return reader.read("f", text if isinstance(text, bytes) else text.encode())


def rows(puzzle):
    return re.findall(".{9}", puzzle)


def grid(puzzle, blank=".", between="", bar="", border=None):
    lines = []
    for number, row in enumerate(rows(puzzle)):
        lines += [border] * (border is not None and number in (3, 6))
        lines.append(bar.join(between.join(box) for box in re.findall("...", row)))
    return "\n".join(lines).replace("0", blank) + "\n"


def sheet(puzzle, delimiter=","):
    return grid(puzzle, "", delimiter, delimiter)


def nested(puzzle):
    return [list(map(int, row)) for row in rows(puzzle)]


def framed(puzzle, top, side, *style):
    lines = [f"{side}{line}{side}" for line in grid(puzzle, *style).splitlines()]
    return "\n".join([top, *lines, top, ""])


SPELLINGS = {
    "zeros": lambda p: f"{p}\n",
    "underscores": lambda p: p.replace("0", "_") + " none\n",
    "rated": lambda p: p.replace("0", ".") + "  ED=11.9/1.2/1.2 # by someone\n",
    "numbered": lambda p: f"17: {p} {SOLVED}\n",
    "groups": lambda p: " ".join(rows(p)) + "\n",
    "euler": lambda p: "Grid 01\n" + grid(p, "0"),
    "bare": grid,
    "sdk": lambda p: f"#A someone\n#B 01-02-2006\n[Puzzle]\n{grid(p)}",
    "ss": lambda p: framed(p, "*-----------*", "|", "X", "", "|", "---+---+---"),
    "spaced": lambda p: grid(p, "*", " ", " | ", "------+-------+------") + "\n",
    "bands": lambda p: grid(p, "_", " ", "   ", "") + "\n",
    "boxes": lambda p: framed(p, "┌───┬───┐", "│", "·", " ", " │ ", "───┼───"),
    "table": lambda p: framed(p, "+-+-+", "|", " ", "|", "|"),
    "commas": lambda p: "Sudoku of 05.01.2024,,,,,,,,\n" + sheet(p),
    "semicolons": lambda p: sheet(p, ";") + "\n",
    "tabs": lambda p: sheet(p, "\t"),
    "flat": lambda p: ",".join(p) + "\n",
    "json": lambda p: json.dumps(nested(p)) + "\n",
    "indented": lambda p: json.dumps({"board": nested(p)}, indent=2).replace("0", "null") + "\n",
    "strings": lambda p: json.dumps(rows(p)) + "\n",
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@settings(max_examples=20)
@given(
    st.lists(puzzles.filter(lambda p: p.strip("0")), min_size=1, max_size=3),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_what_is_written_is_read(spell, written, end, encoding):
    text = "".join(map(spell, written)).replace("\n", end)
    assert reader.read("f", text.encode(encoding)) == written


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_a_typo_never_loses_or_shifts_a_puzzle(spell):
    whole, text = spell(INKALA), spell(INKALA.replace("4", "3").replace("7", "4"))
    for four in re.finditer("4", text.replace(SOLVED, " " * 81).replace("2024", "    ")):
        for typo in ("44", "q", "%", "4 4"):
            with pytest.raises(Refused):
                read(whole + text[: four.start()] + typo + text[four.end() :] + whole)


@pytest.mark.parametrize(
    "text, expected",
    [
        (f"quizzes,solutions\n{INKALA},{SOLVED}\n{HOLLOW},\n", [INKALA, HOLLOW]),
        (f'id;solution;puzzle;rating\n7;"{SOLVED}";"{DOTS}";10,7\n', [INKALA]),
        (f"{SOLVED}\t{DOTS}\n{SOLVED}\t{SOLVED}", [INKALA, SOLVED]),
        (f"2\n{INKALA}\n{HOLLOW}\n", [INKALA, HOLLOW]),
        (f"1.\n{grid(INKALA)}2.\n{grid(HOLLOW)}", [INKALA, HOLLOW]),
        (f"[Puzzle]\n{grid(HOLLOW)}[State]\n{grid(INKALA)}", [HOLLOW]),
        (json.dumps({"puzzle": nested(INKALA), "solution": nested(SOLVED)}), [INKALA]),
        (json.dumps([{"puzzle": DOTS, "solution": SOLVED}] * 2, indent=1), [INKALA] * 2),
        (json.dumps([INKALA, SOLVED, HOLLOW]), [INKALA, SOLVED, HOLLOW]),
        (json.dumps([nested(INKALA), nested(HOLLOW)]), [INKALA, HOLLOW]),
        (f"id,puzzle,solution\n1,{DOTS},{SOLVED}\nTotal,,1\n", [INKALA]),
        (sheet(INKALA, "\t"), [INKALA]),
        (f"solution,puzzle\n{SOLVED},{INKALA}\n{SOLVED},{HOLLOW}\n", [INKALA, HOLLOW]),
        (sheet(HOLLOW), [HOLLOW]),
        (re.sub("(.+)", r'"\1"', sheet(INKALA)), [INKALA]),
        (f'by,puzzle,solution\n"Inkala, Arto","{INKALA}","0"\n', [INKALA]),
        (f"Rätsel 1\n{grid(INKALA)}# für später\n".encode("cp1252"), [INKALA]),
        (f"Судоку 1\n{grid(INKALA)}".encode("cp1251"), [INKALA]),
        (sheet("0" * 81), ["0" * 81]),
        ("A,B,C,D,E,F,G,H,I\n" + sheet(INKALA), [INKALA]),
        (sheet(INKALA).replace("\n", ",,\n"), [INKALA]),
        ((sheet(INKALA) + ",,,,,,,,\n") * 9, [INKALA] * 9),
        (grid(HOLLOW, "-", " ", " | ", "------+-------+------"), [HOLLOW]),
        (grid(INKALA).replace("\n", "\n\n"), [INKALA]),
    ],
    ids=lambda _: "",
)
def test_files(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text, message",
    [
        (f"{DOTS}\n{DOTS[1:]}\n", "f:2:1: .* has 80"),
        (f"{DOTS}\n{DOTS[:30]}\n", "f:2:1: .* has 30"),
        (f"{DOTS}\n800\n", "f:2:1: .* has 3"),
        (f"{DOTS[:40]}k{DOTS[41:]}", "f:1:41: 'k'"),
        (grid(INKALA).replace("36", "3"), "f:2:1: .* has 8"),
        (grid(INKALA).replace("36", "3?"), "f:2:4: '\\?'"),
        (grid(INKALA)[10:] + "\n" + grid(INKALA) + "1........\n", "f:1:1: .* has 8"),
        (json.dumps([nested(INKALA)[1:], [*nested(INKALA), [1] * 9]]), "has 8"),
        (sheet(INKALA).replace("3,6,", "3,6"), "f:2:1: .* has 8"),
        (sheet(INKALA).replace("7,,,9", "n/a,,,9"), "f:3:2: 'n'"),
        (sheet(HOLLOW) + ",,,,,,,,\n", "which empty rows"),
        (sheet("0" + INKALA[1:]).replace("\n", ",\n"), "which empty columns"),
        (f"puzzle,solution\n,{SOLVED}\n", "f:2:1: .* has 0"),
        ("puzzle,solution\n8E+80,8.12754E+80\n", "spreadsheet has rounded"),
        ("1.3.\n..2.\n.1..\n4..2\n", "has 4"),
        (f'by,puzzle,solution\n"Inkala, Arto",,{SOLVED}\n', "f:2:1: .* has 0"),
        (grid(INKALA, "·").encode("cp1252"), "f:1:2: .*save as UTF-8"),
        (DOTS.replace(".", "·").encode("cp1252"), "f:1:2: .*save as UTF-8"),
        ("Just words.\n", "no puzzle"),
        ("\n" * (reader.MOST_LINES + 1), "limit"),
    ],
    ids=lambda _: "",
)
def test_refusals(text, message):
    with pytest.raises(Refused, match=message):
        read(text)


@given(st.lists(st.sampled_from([*'0.1,;\t\n |-[]{}"#a', DOTS, "12.......\n", ",,,,,,,,\n"])))
def test_anything_is_read_or_refused(parts):
    with contextlib.suppress(Refused):
        assert all(re.fullmatch("[0-9]{81}", puzzle) for puzzle in read("".join(parts)))
