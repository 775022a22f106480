"""Finds the rows in an outline, and which of them belong together."""

import functools
import re
from typing import NamedTuple

from lightsout.readers.input_text import Source
from lightsout.readers.lights.board_lines import COMMENT, FILLER, PUNCTUATION, RULE, TITLE

EMPTY_CELL = "this cell is empty; write 0 for a dark light"
_DEEPEST = 8
_LIGHTS_ONLY = str.maketrans("", "", PUNCTUATION + "\n" + COMMENT + RULE)
_CLOSERS = {"[": "]", "(": ")", "{": "}"}
_TOKEN = re.compile(r"[][(){}]|[^][(){}\n]+|\n(?: *\n)*")


class Row(NamedTuple):
    lights: str
    start: int
    end: int
    indent: int = 0  # the empty spreadsheet cells before the first light


class Piece(NamedTuple):
    """Rows that surely belong to one board."""

    rows: list[Row]
    closed: bool  # whether brackets show that it is a whole board


class Gap(NamedTuple):
    """A blank line, or a line that is set aside."""

    mark: str
    start: int


BLANK = "\n"
Item = Row | Piece | Gap


def items(source: Source, outline: str) -> list[Item]:
    """The rows, groups of rows and gaps of the text, in order."""
    stack: list[tuple[int, list[Item]]] = [(0, [])]
    innermost = False
    for token in _TOKEN.finditer(outline):
        start, first = token.start(), token[0][0]
        if first in _CLOSERS:
            if len(stack) > _DEEPEST:
                raise source.refusal(start, "the brackets are nested too deeply")
            stack.append((start, []))
            innermost = True
        elif first in "])}":
            opened, inside = stack.pop()
            if not stack or _CLOSERS[outline[opened]] != first:
                raise source.refusal(start, f"this {first!r} closes nothing")
            nested = any(outline[outer] != "(" for outer, _ in stack[1:])
            stack[-1][1].extend(_bracketed(source, inside, first, innermost, nested))
            innermost = False
        elif first in TITLE + COMMENT + RULE:
            stack[-1][1].append(Gap(first, start))
        elif first == "\n" and len(token[0]) > 1:
            stack[-1][1].append(Gap(BLANK, start))
        elif first != "\n":
            spans, empty = _spans(token[0])
            if empty is not None:
                raise source.refusal(start + empty, EMPTY_CELL)
            rows = [Row(lights, start + at, start + end, n) for lights, at, end, n in spans]
            stack[-1][1].extend([Piece(rows, False)] if rows[1:] else rows)
    if len(stack) > 1:
        raise source.refusal(stack[-1][0], "this bracket is never closed")
    return stack[0][1]


def _bracketed(
    source: Source, inside: list[Item], closer: str, innermost: bool, nested: bool
) -> list[Item]:
    """What a pair of brackets holds: a row, a board, or several boards."""
    for item in inside:
        if isinstance(item, Gap) and item.mark == TITLE:
            raise source.refusal(item.start, "this line, within brackets, is not all lights")
    parts = [item for item in inside if not isinstance(item, Gap)]
    if not parts or (len(parts) == 1 and (innermost or closer != "]")):
        return [Piece(part.rows, True) if isinstance(part, Piece) else part for part in parts]
    if not innermost and any(isinstance(part, Piece) for part in parts):
        return list(parts)
    rows = [row for part in parts for row in (part.rows if isinstance(part, Piece) else [part])]
    if innermost and len(rows) == len(parts):
        # A long row may be wrapped, or be printed one light to a line.
        first = source.text[rows[0].start : rows[0].end].strip()
        spaced = re.search(r"[^\s\"'][\"']?[ ,]+\S", first)
        if (nested and spaced) or all(len(row.lights) == 1 for row in rows):
            return [Row("".join(row.lights for row in rows), rows[0].start, rows[-1].end)]
    return [Piece([row._replace(indent=0) for row in rows], True)]


@functools.lru_cache(maxsize=1024)
def _spans(text: str) -> tuple[list[Row], int | None]:
    """The rows in a line, and the offset of an empty cell among its lights.

    The strongest separator parts lights if it stands between all of them, and otherwise rows.
    """
    lights, inner = text.translate(_LIGHTS_ONLY), text.strip(PUNCTUATION)
    if not lights:
        return [], None
    lead = len(text) - len(text.lstrip(PUNCTUATION))
    separator = next((each for each in "/|;,\t " if each in inner), None)
    sizes = {len(cell.translate(_LIGHTS_ONLY)) for cell in set(inner.split(separator))}
    if separator is None or (separator == " " and 1 in sizes):
        return [Row(lights, lead, len(text))], None
    if max(sizes) == 1:
        hole = re.search(rf"[{separator}](?=[ {FILLER}]*[{separator}])", inner)
        row = Row(lights, lead, len(text), text.count(separator, 0, lead) * (separator in ",;\t"))
        return [row], lead + hole.end() if hole else None
    parts = re.finditer(rf"[^{separator}]+", text)
    rows = [Row(part[0].translate(_LIGHTS_ONLY), *part.span()) for part in parts]
    return [row for row in rows if row.lights], None
