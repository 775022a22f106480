"""Makes sure that no line which was set aside as a title is a row with a typo."""

import re
from collections.abc import Collection

from lightsout.readers.input_text import Source, fields
from lightsout.readers.lights.board_layout import Gap
from lightsout.readers.lights.board_lines import COMMENT, RULE, units
from lightsout.readers.lights.board_symbols import KNOWN, WORDS
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.text import STRAY_BYTE

_LONGEST = 20_000
_HEADING = re.compile(r"(?i)\W*(board|level|puzzle|case|test|game|no)\W*\d{1,4}\W*")
_SIZE = re.compile(r"(?i)\s*(\d{1,4}) ?x ?\1\s*")


def check(source: Source, gap: Gap, symbols: Collection[str], widths: Collection[int]) -> None:
    """Refuse a line that is much like a row. `widths` are those of the rows that touch it."""
    line = _line(source, gap)
    if gap.mark == RULE or _HEADING.fullmatch(line):
        return
    found = units(line, words=any(word in symbols for word in WORDS.values()))
    strays = [at for at, unit in found if unit not in symbols]
    if not strays or _counts_columns(line):
        return
    size, good = len(found), len(found) - len(strays)
    if gap.mark == COMMENT and "#" not in symbols:
        suspect = size in widths and good == size - 1 and size > 2
    else:
        whole = sum(len(word) for _, word in units(line, True) if all(c in symbols for c in word))
        suspect = good >= 4 and 4 * good > 3 * size and not _SIZE.fullmatch(line)
        suspect |= any(
            (size == width and (3 * good >= size or not re.search(r"[^\W\d]", line)))
            or (abs(size - width) <= 2 and 2 * good > size)
            or (whole == width > 2 and gap.mark != COMMENT)
            for width in widths
        )
    if suspect or any(_has_a_bad_cell(line, symbols, width) for width in widths):
        raise stray(source, gap.start + strays[0])


def _has_a_bad_cell(line: str, symbols: Collection[str], width: int) -> bool:
    """Whether it is a row of separate cells, some of which hold a word such as `#N/A`."""
    cells = fields(line.strip(",;\t "))
    if len(cells) == 1 and width > 2 and line.lstrip()[:2] != "# ":
        cells = line.split()
    good = sum("".join(unit for _, unit in units(cell, False)) in symbols for cell in cells)
    return len(cells) == width and 2 * good >= width


def stray(source: Source, offset: int) -> Refused:
    return source.refusal(offset, f"{source.word(offset)} is a stray symbol among the lights")


def no_board(source: Source, gaps: list[Gap]) -> Refused:
    """The complaint about a text without a single row."""
    advice = "write a symbol for each light, such as 0 and 1; --lit names any other lit symbol"
    for gap in gaps[:100]:
        found = units(line := _line(source, gap), words=False)
        if STRAY_BYTE in line and len({unit for _, unit in found}) <= 3:
            return stray(source, gap.start + line.index(STRAY_BYTE))
        strays = [gap.start + at for at, unit in found if unit not in KNOWN]
        if strays and 2 * len(strays) < len(found):
            message = f"{source.word(strays[0])} is not a light, so there is no board; {advice}"
            return source.refusal(strays[0], message)
    return Refused(f"{source.name}: there is no board in it; {advice}")


def _line(source: Source, gap: Gap) -> str:
    end = source.text.find("\n", gap.start, gap.start + _LONGEST)
    return source.text[gap.start : end if end >= 0 else gap.start + _LONGEST]


def _counts_columns(line: str) -> bool:
    """Whether it is a header such as `1,2,3` or `c0,c1,c2`."""
    numbers = [int(number) for number in re.findall(r"\d{1,4}", line)]
    if len(numbers) < 2 or (len(numbers) == 2 and len(re.findall(r"[^\W\d]\d", line)) != 2):
        return False
    return any(numbers == list(range(first, first + len(numbers))) for first in (0, 1))
