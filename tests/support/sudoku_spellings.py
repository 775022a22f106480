"""Ways to write a Sudoku, for the command's reader and the page's."""

import json
import re

from sudoku_oracle import SOLVED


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
    "frame": lambda p: (
        framed(p, "+-------+", "|", " ", " ", " | ", "---+---")
        .replace("\n|", "\n| ")
        .replace("|\n", " |\n")
    ),
    "tight frame": lambda p: framed(p, "+---+---+---+", "|", " ", "", "|"),
    "minus one": lambda p: json.dumps(nested(p)).replace("0", "-1") + "\n",
}
