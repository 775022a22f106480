"""Makes a copy of a stranger's VHDL that is safe to simulate, or says why there is none.

VHDL reaches the world in two ways: through files, and through subprograms that are marked
`foreign`. Only the copy is compiled, so what was inspected is what runs.
"""

import re
from collections.abc import Sequence

from lightsout.checker.rtl.vhdl.ghdl import code_of
from lightsout.checker.testbench.replay import CannotRun

_COMMENT = re.compile(r"""('.'|"[^"\n]*")|--[^\n]*|/\*(?s:.*?)\*/""")
_UNIT = re.compile(
    r"\b(?:architecture\s+\w+\s+of\s+(\w+)|configuration\s+\w+\s+of|(?:entity|package)[\s\w]+?\sis\b)"
)
_SUSPECT = re.compile(r"(?i)\bfile_open\b|\bforeign\b|\bfile(?=\s*(\\|\w+\s*[,:]))")


def harmless_copies(texts: Sequence[str]) -> list[str]:
    """The files, with their lines where they were. Raises `CannotRun` if they might do harm."""
    code = "\n".join(map(code_of, texts)).lower()
    entities = re.findall(r"(?s)\bentity\s+(\w+)\s+is\b(.*?)\bend\b", code)
    benches = {name for name, header in entities if not re.search(r"\bport\s*\(", header)}
    copies = [_COMMENT.sub(lambda found: found[1] or _blank(found[0]), text) for text in texts]
    copies = [_without_architectures(text, benches) for text in copies]
    for text in copies:
        if found := _SUSPECT.search(text):
            raise CannotRun(f"the source uses `{found[0].lower()}`, so it was not run")
    return copies


def _without_architectures(text: str, entities: set[str]) -> str:
    """A testbench often shares the file, and may do things that the design does not."""
    code = code_of(text).lower()
    units = list(_UNIT.finditer(code))
    limits = [unit.start() for unit in units[1:]] + [len(code)]
    for unit, limit in zip(units, limits, strict=False):
        # The next unit's `use` clauses stand after this one's last `end`.
        body = re.match(r"(?s).*\bend\b[^;]*;", code[unit.start() : limit])
        if body and unit[1] in entities:
            text = text[: unit.start()] + _blank(body[0]) + text[unit.start() + body.end() :]
    return text


def _blank(text: str) -> str:
    return re.sub(r".", " ", text)
