"""Tells what each line of a Sudoku file is: whole puzzles, a row of a grid, or something else."""

import enum
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lightsout.readers import input_text
from lightsout.readers.input_text import Source
from lightsout.readers.sudoku import pieces
from lightsout.readers.sudoku.pieces import CELL
from lightsout.solvers.sudoku import grids
from lightsout.toolchain.text import STRAY_BYTE

_SEPARATORS = r"""\s,;|+/"'`\[\](){}"""
_LONG_WORD = re.compile(rf"[^{_SEPARATORS}:=]{{40,}}")
_STRAY = re.compile(rf"(?!{CELL})[^{_SEPARATORS}]")
_LETTER = re.compile(r"[^\W\d_xX]")
_NINE_CELLS = re.compile(rf"(?:(?!-){CELL}[ \t,;|]{{0,3}}){{9}}")
_DATE = re.compile(r"\b(?:\d\d?\.\d\d?\.\d{4}|\d{4}[.-]?\d\d[.-]?\d\d|\d\d?:\d\d)\b")
_DASHED_ROW = re.compile(r"(?m)^(?=.*[1-9])(?=.*-)[ |]*+(?:[1-9-][ |]*+){9}$")
_ROUNDED = re.compile(r"(?i)\d[.,]\d+E\+\d\d")
_SOLUTION = "(?:solution|answer|state)s?"


class Kind(enum.Enum):
    PUZZLE = enum.auto()
    ROW = enum.auto()
    GAP = enum.auto()  # a blank line, a comment or a border
    NUMBER = enum.auto()  # a title, or what is left of a row
    TITLE = enum.auto()


class Line(NamedTuple):
    kind: Kind
    offset: int
    cells: Sequence[str] = ()  # digits; a spreadsheet's empty cell is ""
    solution: bool = False  # whether it is called a solution, or announces one


class _Header(NamedTuple):
    """The first line of a table that has a column of solutions."""

    delimiter: str
    columns: int
    solutions: int  # the index of that column

    def fields(self, line: str) -> list[str]:
        return input_text.fields(line, self.delimiter)


def classified(source: Source) -> Iterator[Line]:
    header = None
    dashes = bool(_DASHED_ROW.search(source.text))
    for offset, text in pieces.split(source.text):
        if not re.search(r"[^\s,;\"]", text) and len(_fields(text)) < 9:
            yield Line(Kind.GAP, offset)
        elif header and len(header.fields(text)) == header.columns and not _header(text):
            yield from _record(source, offset, text, header)
        elif _is_border(text, dashes):
            yield Line(Kind.GAP, offset)
        elif found := list(_puzzles(source, offset, text)):
            yield from found
        elif re.fullmatch(r"\s*\d{1,6}[.):]?\s*", text) and len(_fields(text)) < 9:
            yield Line(Kind.NUMBER, offset, re.sub(r"\D", "", text))
        elif _is_title(text):
            header = _header(text) or header
            # The title "Solution,,," announces a solution, and the header "solution,puzzle" none.
            announces = re.match(rf"(?i)\W*{_SOLUTION}\b(?!\W*[,;\t|]\W*[a-z])", text)
            yield Line(Kind.TITLE, offset, solution=bool(announces))
        else:
            yield _cells(source, offset, text)


def _is_border(text: str, dashes: bool) -> bool:
    """`dashes` is whether the file's empty cells are dashes."""
    if dashes and re.fullmatch(r"[ |]*(?:-[ |]*){9}", text):
        return False
    return bool(re.search("[-=~]", text)) and not re.search(r"\w", text)


def _is_title(text: str) -> bool:
    """Whether a line is words. One that is nearly a row is a row with a typo."""
    if _ROUNDED.search(text):
        return False
    letters, cells = _LETTER.findall(text), len(re.findall(CELL, text))
    if len(re.findall(r"\b[A-Za-z]+[_ ]?\d\b", text)) >= 9:  # column names
        return True
    if _NINE_CELLS.search(_DATE.sub("date", text)) and re.search("[1-9]", text):
        return False
    if len(fields := _fields(text)) >= 9 and sum(field.isdigit() for field in fields) > 1:
        return False
    if not letters and (strays := text.count(STRAY_BYTE)):  # as in a title in another alphabet
        return cells < 4 and cells + strays not in (9, 81)
    if not letters:
        return cells == 0 and bool(re.search(r"[\[\]{}()`]", text))
    return cells < 4 or (len(set(letters)) > 1 and (len(letters) > 2 or cells < 7))


def _header(text: str) -> _Header | None:
    delimiter = max(",;\t|", key=text.count)
    names = input_text.fields(text, delimiter)
    found = [re.fullmatch(rf"(?i)\W*{_SOLUTION}\W*", name) is not None for name in names]
    if len(names) < 2 or not any(found) or re.search(r"\d{9}", text):
        return None
    return _Header(delimiter, len(names), found.index(True))


def _record(source: Source, offset: int, text: str, header: _Header) -> list[Line]:
    """The puzzle in a line of a table. A damaged puzzle must not let its solution pass for it."""
    fields, rest = header.fields(text), text
    start = sum(map(len, fields[: header.solutions]))  # the solution begins here or later
    for word in _LONG_WORD.findall(fields.pop(header.solutions)):
        rest = rest[:start] + rest[start:].replace(word, " " * len(word), 1)
    if found := list(_puzzles(source, offset, rest)):
        return found
    if _is_border(text, False):
        return []
    _refuse_rounded(source, offset, text)
    count = max(len(re.findall(CELL, field)) for field in fields)
    if count < 9 and re.match(r"(?i)\W*(total|sum|mean|average)\b", text):
        return []
    raise source.refusal(offset, f"a puzzle has 81 cells, and this line has {count}")


def _puzzles(source: Source, offset: int, text: str) -> Iterator[Line]:
    """The puzzles that stand on a line as words. A full grid beside a puzzle is its solution."""
    found = []
    for word in _LONG_WORD.finditer(text):
        start = offset + word.start()
        letters = len(_LETTER.findall(word[0]))
        if letters > 8 and (len(word[0]) != 81 or len(set(_LETTER.findall(word[0]))) > 2):
            continue  # such as an address or a hash
        _refuse_stray(source, start, word[0])
        if len(word[0]) != 81:
            raise source.refusal(start, f"a puzzle has 81 cells, and this one has {len(word[0])}")
        before = text[max(0, word.start() - 20) : word.start()]
        named = bool(re.search(rf"(?i){_SOLUTION}\W*$", before))
        found.append(Line(Kind.PUZZLE, start, grids.with_zeros(word[0]), named))
    unsolved = [line for line in found if "0" in line.cells]
    if found and not unsolved:
        _refuse_rounded(source, offset, text)
    yield from unsolved or found[:1]


def _cells(source: Source, offset: int, text: str) -> Line:
    """A line that holds only cells and what separates them."""
    _refuse_rounded(source, offset, text)
    _refuse_stray(source, offset, text)
    fields = [re.sub(r"^(\d)\.0$", r"\1", field.strip(" \t\n\xa0\"'")) for field in _fields(text)]
    if len(fields) > 1 and all(re.fullmatch(f"{CELL}?", field) for field in fields):
        cells = [grids.with_zeros(field) for field in fields]
        if len(cells) == 81:
            return Line(Kind.PUZZLE, offset, "".join(cell or "0" for cell in cells))
        return Line(Kind.ROW, offset, cells)
    groups = re.findall(f"{CELL}+", text)
    digits = grids.with_zeros("".join(groups))
    if len(digits) not in (9, 81):
        whole = "a puzzle has 81" if len(digits) > 18 else "a row has 9"
        raise source.refusal(offset, f"{whole} cells, and this line has {len(digits)}")
    if len(set(map(len, groups))) > 1:
        sizes = ", ".join(str(len(group)) for group in groups[:9])
        raise source.refusal(offset, f"the cells stand in uneven groups, of {sizes}")
    return Line(Kind.PUZZLE if len(digits) == 81 else Kind.ROW, offset, digits)


def _fields(text: str) -> list[str]:
    """A line as a spreadsheet's row, or as a table's row with a bar between all cells."""
    if text.count("|") in (8, 10):
        return text.split("|")[1:-1] if text.count("|") == 10 else text.split("|")
    return input_text.fields(text)


def _refuse_stray(source: Source, offset: int, text: str) -> None:
    if stray := _STRAY.search(text):
        message = f"{stray[0]!r} is neither a digit nor a blank such as '.' or '0'"
        raise source.refusal(offset + stray.start(), message)


def _refuse_rounded(source: Source, offset: int, text: str) -> None:
    if number := _ROUNDED.search(text):
        message = f"a spreadsheet has rounded these cells to {number[0]}; import them as text"
        raise source.refusal(offset + number.start(), message)
