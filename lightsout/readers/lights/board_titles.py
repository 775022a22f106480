"""Makes sure that no line which was set aside as a title is a row, with a typo or a label."""

import re
from collections.abc import Set

from lightsout.readers.input_text import Source, fields
from lightsout.readers.lights.board_layout import Gap
from lightsout.readers.lights.board_lines import COMMENT, RULE, SIZE, units
from lightsout.readers.lights.board_symbols import KNOWN, WORDS
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.text import STRAY_BYTE

STRAY = "is a stray symbol among the lights"
_LONGEST = 20_000
_HEADING = re.compile(r"(?i)\W*(board|level|puzzle|case|test|game|no)\W*\d{1,4}\W*")


def check(source: Source, gap: Gap, symbols: Set[str], widths: list[int], least: int) -> None:
    """Refuse a line that is nearly a row as wide as `widths`, and note one with `least` lights."""
    line = _line(source, gap)
    if gap.mark == RULE or _HEADING.fullmatch(line) or SIZE.fullmatch(line) or _is_header(line):
        return
    found = units(line, words=any(word in symbols for word in WORDS.values()))
    strays = [at for at, unit in found if unit not in symbols]
    size, good = len(found), len(found) - len(strays)
    whole = sum(len(word) for _, word in units(line, True) if symbols >= set(word))
    if gap.mark == COMMENT and "#" not in symbols:
        suspect = size in widths and good == size - 1 and size > 2
    else:
        suspect = (good >= 4 and 4 * good > 3 * size) or any(
            (size == width and (3 * good >= size or not re.search(r"[^\W\d]", line)))
            or (abs(size - width) <= 2 and 2 * good > size)
            or (whole == width > 2 and gap.mark != COMMENT)
            for width in widths
        )
    if strays and (suspect or any(_has_a_bad_cell(line, symbols, width) for width in widths)):
        raise source.at_symbol(gap.start + strays[0], STRAY)
    run = rf"(?i)(?<!\w)[{re.escape(''.join(symbols))}]{{{least},}}(?!\w)"
    if whole >= least or re.search(run, line):
        source.note("title", gap.start, "this line may hold a row, but is skipped as a title")


def _has_a_bad_cell(line: str, symbols: Set[str], width: int) -> bool:
    """Whether it is a row of separate cells, some of which hold a word such as `#N/A`."""
    cells = fields(line.strip(",;\t "))
    if len(cells) == 1 and width > 2 and line.lstrip()[:2] != "# ":
        cells = line.split()
    good = sum("".join(unit for _, unit in units(cell, False)) in symbols for cell in cells)
    return len(cells) == width and 2 * good >= width


def no_board(source: Source, gaps: list[Gap]) -> Refused:
    """The complaint about a text without a single row."""
    advice = "write a symbol for each light, such as 0 and 1; --lit names any other lit symbol"
    for gap in gaps[:100]:
        found = units(line := _line(source, gap), words=False)
        if STRAY_BYTE in line and len({unit for _, unit in found}) <= 3:
            return source.at_symbol(gap.start + line.index(STRAY_BYTE), STRAY)
        strays = [gap.start + at for at, unit in found if unit not in KNOWN]
        if strays and 2 * len(strays) < len(found):
            return source.at_symbol(strays[0], f"is not a light, so there is no board; {advice}")
    return Refused(f"{source.name}: there is no board in it; {advice}")


def _line(source: Source, gap: Gap) -> str:
    return source.text[gap.start : gap.start + _LONGEST].partition("\n")[0]


def _is_header(line: str) -> bool:
    """Whether it is a header such as `1,2,3` or `c0,c1,c2`."""
    numbers = [int(number) for number in re.findall(r"\d{1,4}", line)]
    enough = len(numbers) > 2 or len(numbers) == len(re.findall(r"[^\W\d]\d", line)) == 2
    return enough and any(numbers == list(range(n, n + len(numbers))) for n in (0, 1))
