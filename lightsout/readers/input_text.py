"""The text that boards are read from, and places in it."""

import csv
import errno
import os
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from lightsout.toolchain.errors import Refused
from lightsout.toolchain.text import STRAY_BYTE, decode

MOST_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    notes: dict[str, str] = field(default_factory=dict)  # the first remark on each subject

    def refusal(self, offset: int, message: str) -> Refused:
        """An error that points at a character of the text. A stray byte there is the real cause."""
        if self.text.startswith(STRAY_BYTE, offset):
            message = "this character is not valid in the file's encoding; save as UTF-8"
        return Refused(f"{self._place(offset)}: {message}")

    def note(self, subject: str, offset: int, message: str) -> None:
        """Record an assumption, for `say_notes`."""
        if subject not in self.notes:
            self.notes[subject] = f"lightsout: note: {self._place(offset)}: {message}\n"

    def say_notes(self) -> None:
        sys.stderr.writelines(self.notes.values())

    def _place(self, offset: int) -> str:
        line, start = self.text.count("\n", 0, offset) + 1, self.text.rfind("\n", 0, offset)
        return f"{self.name}:{line}:{offset - start}"

    def at_symbol(self, offset: int, says: str) -> Refused:
        """An error about the symbol at an offset, which it quotes as it was written."""
        word = re.match(r"(?is)true|false|off|on|yes|no|.", self.text[offset : offset + 5])
        return self.refusal(offset, f"{word and word[0]!r} {says}")


def content(argument: str, is_text: Callable[[str], bool]) -> tuple[str, bytes]:
    """A name for messages, and the bytes: at most one more than the limit.

    The argument is `-`, or names a file. Failing that, `is_text` says if it is the text itself.
    """
    if argument == "-":
        return "<stdin>", sys.stdin.buffer.read(MOST_BYTES + 1) if sys.stdin else b""
    try:
        with Path(argument).open("rb") as file:
            return argument, file.read(MOST_BYTES + 1)
    except OSError as error:
        missing = error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
        if (missing or not argument.strip("./")) and is_text(argument):
            return "<argument>", os.fsencode(argument)
        raise Refused(f"{argument}: {'no such file' if missing else error.strerror}") from None


def decoded(name: str, data: bytes) -> Source:
    """The text of a file, with its line ends made `\\n`."""
    if len(data) > MOST_BYTES:
        raise Refused(f"{name}: it is larger than the limit of {MOST_BYTES // 2**20} MiB")
    text = decode(data)
    if re.search(r"[\x00-\x08\x0e-\x19]", text):
        raise Refused(f"{name}: it is not a text file; save a spreadsheet as CSV")
    text = re.sub(r"\r+\n|[\r\v\f\x85\u2028\u2029]", "\n", re.sub(r"\r{3,}", "\n\n", text))
    return Source(name, text.replace("\ufeff", "").rstrip("\x1a"))


def fields(line: str, delimiter: str = "") -> list[str]:
    """A line as a record of CSV. By default its commonest delimiter parts the fields."""
    delimiter = delimiter or max(",;\t", key=line.count)
    try:
        [record] = csv.reader([line.replace("\n", " ")], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:  # a field is too long for the module
        record = []
    # A spreadsheet puts a whole line in quotes, if it was pasted into one cell.
    return record if len(record) > 1 else line.split(delimiter)
