"""Finds its way in Verilog text, without parsing it.

`code` is always a text that `blanked` has prepared, and positions hold for both.
"""

import re

from lightsout.checker.rtl.sources import Copies

_OPAQUE = re.compile(r'//[^\n]*|/\*.*?\*/|\\\S+|"(?:\\.|[^"\\\n])*"', re.DOTALL)
_WORD = re.compile(r"\s*(\w+|\(\*|\S)")
_NESTING = re.compile(r"\b(?:(begin|case[xz]?)|end(?:case)?)\b")


def blanked(text: str) -> str:
    """The text with spaces for its comments, and underscores for strings and escaped names."""
    return _OPAQUE.sub(lambda m: re.sub(".", " " if m[0][0] == "/" else "_", m[0]), text)


def one_line(text: str) -> str:
    """A piece of text that can be repeated elsewhere without moving any line."""
    return _OPAQUE.sub(lambda m: " " if m[0][0] == "/" else m[0], text).replace("\n", " ") + " "


def position(text: str, line: int, column: int = 1) -> int:
    """Where a line and column are. slang counts columns in bytes."""
    lines = text.split("\n")
    before = "".join(lines[line - 1 : line]).encode()[: column - 1].decode(errors="ignore")
    return sum(len(earlier) + 1 for earlier in lines[: line - 1]) + len(before)


def find(copies: Copies, pattern: str, start: str = "") -> str:
    """`file:line: ` for a pattern's group: after the place `start`, or else in any file."""
    file, _, line = start.partition(":")
    for name in [file] if start else copies.texts:
        code = blanked(copies.texts[name])
        if found := re.compile(pattern, re.DOTALL).search(code, position(code, int(line or 1))):
            return f"{name}:{code.count(chr(10), 0, found.start(1)) + 1}: "
    return f"{start}: " if start else ""


def next_outside_brackets(code: str, at: int, marks: str, step: int = 1) -> int:
    """The nearest of some marks, or else the bracket that encloses `at`. `step` may be -1."""
    opening, closing = ("([{", ")]}")[::step]
    depth = 0
    while 0 <= at < len(code) and (depth or code[at] not in marks + closing):
        depth += (code[at] in opening) - (code[at] in closing)
        at += step
    return at


def after_brackets(code: str, at: int) -> int:
    """The end of the first `(...)` from a position on."""
    return next_outside_brackets(code, code.find("(", at) + 1 or len(code), "") + 1


def statement_end(code: str, at: int) -> int:
    """The end of the statement that starts at a position."""
    word = _WORD.match(code, at)
    if word is None:
        return len(code)
    if word[1] in ("unique", "unique0", "priority"):
        return statement_end(code, word.end())
    if word[1] in ("if", "for", "foreach", "while", "repeat", "(*"):
        end = statement_end(code, after_brackets(code, at))
        otherwise = re.compile(r"\s*else\b").match(code, end)
        return statement_end(code, otherwise.end()) if otherwise and word[1] == "if" else end
    if _NESTING.fullmatch(word[1]):
        depth = 0
        for found in _NESTING.finditer(code, at):
            depth += 1 if found[1] else -1
            if depth <= 0:
                label = re.compile(r"\s*:\s*\w+").match(code, found.end())
                return (label or found).end()
    return code.find(";", at) + 1 or len(code)


def edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    """A text with some spans replaced. Every line keeps its number."""
    pieces, done = [], 0
    for start, end, new in sorted(edits):
        pieces += [text[done:start], new, "\n" * text.count("\n", start, end)]
        done = end
    return "".join(pieces) + text[done:]
