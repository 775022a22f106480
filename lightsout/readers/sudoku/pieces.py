"""Cuts a Sudoku file into lines, without what is only decoration. Offsets stay as they were."""

import re
from collections.abc import Iterator

from lightsout.solvers.sudoku import grids

CELL = f"[1-9{re.escape(grids.BLANKS)}]"

_ALIKE = str.maketrans(
    dict.fromkeys("│┃║¦", "|")
    | dict.fromkeys("─━═–—", "-")
    | dict.fromkeys("·•□", ".")
    | dict.fromkeys("\u201c\u201d\u2018\u2019", '"')
    | dict.fromkeys("\xa0\u200b\u200e\u200f\u202f\u3000", " ")
    | {chr(0xFF10 + digit): str(digit) for digit in range(10)}
)
# A `#` that heads a table's first column, or stands among cells, begins no comment.
_COMMENT = re.compile(
    r"""(?m)^ *"?(?:\#(?![,;\t]"?[A-Za-z]|[\d.]{8,}$)|//).*|(?<=[ \t])(?:\#|//)(?=.*[A-Za-z]).*"""
)
_MARKED = re.compile(r"(?<![A-Za-z])[\[(>]([1-9])[\])<]")
_MINUS_ONE = re.compile(r"(?<![^\s\[{(,;])-1(?![^\s\]}),;])")
_ITEM = rf"""[\s"']*+{CELL}{{0,9}}+[\s"']*+"""
_LIST = rf"[\[{{](?P<list>(?:{_ITEM},)++{_ITEM})[\]}}]"
_STRING = rf"""["']{CELL}{{81}}["']"""
_STRINGS = rf"\[(?P<strings>\s*+{_STRING}(?:\s*+,\s*+{_STRING})++\s*+)\]"
_CUT = re.compile(rf"{_LIST}|{_STRINGS}|\}}|\n")


def split(text: str) -> Iterator[tuple[int, str]]:
    """Each line and its offset. A list of cells is a line of its own, however it is wrapped."""
    text = _COMMENT.sub(lambda comment: " " * len(comment[0]), text.translate(_ALIKE))
    text = re.sub(r"(?<=[\[,\s])(?:null|None)(?=\s*[,\]])", "0   ", _MARKED.sub(r" \1 ", text))
    if len(_MINUS_ONE.findall(text)) > 1:  # a single one may be a clue with a typo
        text = _MINUS_ONE.sub("0 ", text)
    start, after_list = 0, False
    for cut in _CUT.finditer(text):
        before = text[start : cut.start()]
        if cut[0] == "}":
            yield start, before + "}"
        elif before.strip(" ,") or not (after_list or cut.lastgroup):
            yield start, before
        if cut["list"]:
            yield cut.start("list"), cut["list"].rstrip().removesuffix(",")
        elif cut["strings"]:
            for string in re.finditer(_STRING, cut["strings"]):
                yield cut.start("strings") + string.start(), string[0]
        start, after_list = cut.end(), bool(cut.lastgroup)
    yield start, text[start:]
