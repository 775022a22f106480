"""Tells rows of lights from titles, comments and borders.

The result is an *outline*: a text as long as the original, so that offsets stay true, which holds
one character for each light, separators, brackets, and a mark for each line that is set aside.
"""

import re
from collections import Counter
from collections.abc import Iterable

from lightsout.readers.lights.board_symbols import KNOWN, WORDS
from lightsout.toolchain.text import STRAY_BYTE

FILLER = "\0"
TITLE, COMMENT, RULE = "\1", "\2", "\3"
PUNCTUATION = FILLER + " \t,;|/[](){}"

_PLAIN = str.maketrans(
    dict.fromkeys("\"'`‘’“”\ufe0f\u200b", FILLER)  # noqa: RUF001
    | dict.fromkeys("\xa0\u2009\u202f\u3000", " ")
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("–—−", "-")
    | {chr(0xFF10 + digit): str(digit) for digit in range(3)}
    | {chr(code): chr(code + 32) for code in range(ord("A"), ord("Z") + 1)}
)
_FIELD = re.compile(
    r"""(["'])[\w\ufffd][\w\ufffd -]{0,40}\1\ ?:\ ?  # a JSON name, and any value but a board
    ((?![012]{9})-?\d[\d.]*|(?i:true|false|null|none)
    |\1(?![-012.#*oxOX/|,;\\n ]{5,}\1)[^"']{0,200}\1)?""",
    re.VERBOSE,
)
_ASIDE = re.compile(
    r"""(?<!\S)//.* | /\*.{0,200}?\*/
    | (?<=\s)[#%]\ ?(?=[a-z\ufffd]{0,20}[a-np-wyz])[a-z\ufffd]{2}.*  # a comment after a row
    | ^\s*-\ (?=\[|\S{3,}\s*$)                              # the dash of a YAML list
    | ^\s*(?:row|r)\ ?\d+\ ?[:=,;\t]                        # the name of a row
    | ^\s*[a-np-wyz_][\w\ufffd .<>\[\]\0]{0,60}(?:=|:|<-)(?!\s*[\d.]{1,8}\W*$)  # a board's name
    | (?<![\w.])[a-z][\w.]{0,20}(?=\() | \bdtype=[\w.\0]+   # a function around it
    | \b\d{1,7}\0b(?=[01]) | \b0b(?=[01]{2})                # the prefix of a binary number
    """,
    re.VERBOSE,
)
_WORD = re.compile(rf"\b(?:{'|'.join(WORDS)})\b")
_DECIMAL = re.compile(
    r"(?<![\w.])[012](?:(?:\.0+|(?:\.0+)?e\+0+)(?![\w.])|\.(?=[],]| +[012]\.(?![\w.])))"
)
_LAST_DECIMAL = re.compile(r"(?<=[012]\0)( +[012])\.(?![\w.])")
_BOXED = re.compile(r"(?:\[ ?[^][ ] ?\] ?){2,}")
_BORDER = re.compile(r"(?=.*[+=:~\u2500-\u257f])[-+=:~|\s\u2500-\u257f]+|\|(?: ?--+ ?\|){2,}\s*")
_RULES = ({"-"}, {"_"}, {"*"})
SIZE = re.compile(r"(?i)\s*([1-9]\d*) ?x ?\1\s*")


def outline(text: str, lit: str | None) -> str:
    """The outline of a text. `lit` may be a symbol that is otherwise unknown."""
    lines = text.split("\n")
    plain = {line: _plain(line) for line in set(lines)}
    known = set(KNOWN) | _pair(lit, plain.values())
    marks = {line: _mark(plain[line], line, known) for line in plain}

    # A line of dashes, or one that starts with `#`, is a row only if the other rows are like it.
    rows = {line: set(plain[line]) - set(PUNCTUATION) for line in plain if not marks[line]}
    doubtful = {line for line in rows if line.lstrip()[:1] == "#" or rows[line] in _RULES}
    usual = set().union(*(used for line, used in rows.items() if line not in doubtful))
    if len(usual) > 1 or usual & set("012"):
        for line in doubtful:
            if (first := plain[line].lstrip(PUNCTUATION)[0]) not in usual:
                marks[line] = COMMENT if first == "#" else RULE

    plain |= {line: mark.ljust(len(line)) for line, mark in marks.items() if mark}
    return "\n".join(map(plain.__getitem__, lines))


def units(line: str, words: bool) -> list[tuple[int, str]]:
    """What would be the lights if a line were a row, each with its offset."""
    pattern = rf"[^\s{re.escape(PUNCTUATION)}]" + "+" * words
    plain = _cells(line.translate(_PLAIN))
    return [(unit.start(), unit[0]) for unit in re.finditer(pattern, plain)]


def _plain(line: str) -> str:
    """A line with all that surrounds its lights blanked out."""
    if re.fullmatch(r"[012\0 \t,;]*", line):
        return line
    line = _FIELD.sub(_blank, line).translate(_PLAIN).replace("\\n", "/" + FILLER)
    if re.search(r"\d\0b[01]", line):
        line = line.replace("_", " ")
    line = _BOXED.sub(lambda boxes: re.sub(r"[][]", " ", boxes[0]), line)
    return _cells(_ASIDE.sub(_blank, line))


def _cells(line: str) -> str:
    """Words and decimal numbers, as one character each."""
    line = _WORD.sub(lambda word: WORDS[word[0]].ljust(len(word[0]), FILLER), line)
    line = _DECIMAL.sub(lambda number: number[0][0].ljust(len(number[0]), FILLER), line)
    return _LAST_DECIMAL.sub(lambda number: number[1] + FILLER, line)


def _blank(match: re.Match[str]) -> str:
    return FILLER * len(match[0])


def _mark(plain: str, line: str, known: set[str]) -> str:
    """The mark of a line that is no row, and otherwise nothing."""
    used = set(plain) - set(PUNCTUATION)
    if not used:
        if not line.strip(" \xa0") or set(plain) & set("[](){}"):
            return ""
        return COMMENT if re.search(r"\w", line) else RULE
    if not used <= known - set("+=:") or "|--" in plain or "| --" in plain:
        rule = plain.replace(FILLER, "").strip()
        if len(rule) > 2 and _BORDER.fullmatch(rule) and not used & (known - set(KNOWN)):
            return RULE
    words = used & set(WORDS.values())
    if used <= known and not (words and used - words) and not SIZE.fullmatch(plain):
        return ""
    return COMMENT if re.match(r"[\s\0]*(#|%|--|;)", plain) else TITLE


def _pair(lit: str | None, lines: Iterable[str]) -> set[str]:
    """The lit symbol, and the one that most often stands beside it."""
    if lit is None:
        return set()
    others = (set(line) - {lit, *PUNCTUATION} for line in lines if lit in line)
    beside = Counter(min(each) for each in others if len(each) == 1 and STRAY_BYTE not in each)
    return {lit, *sorted(beside, key=lambda symbol: (-beside[symbol], symbol))[:1]}
