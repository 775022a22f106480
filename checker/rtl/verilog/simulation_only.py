"""Checks that the code which synthesis skips only watches the design, and does not drive it.

Such code stands between `translate_off` and `translate_on`, or depends on the macro `SYNTHESIS`.
The design is parsed again as a simulator sees it, and the assignments that can affect an output
are compared.
"""

import json
import re
from collections.abc import Iterator

from lightsout.checker.rtl.verilog import slang
from lightsout.checker.rtl.verilog.processes import INITIAL, Processes
from lightsout.toolchain.errors import Refused

_TRANSLATE_OFF = re.compile(r"(?s)/[/*]\s*\w+\s+(?:translate|synthesis)_off\b.*?(?:_on\b|\Z)")
_SYNTHESIS = re.compile(r"(?s)`(?:ifn?def|elsif)\s+SYNTHESIS\b.*?(?:`endif|\Z)")


def doubts(design: Processes, reader: slang.Reader, spare: list[str]) -> Iterator[str]:
    """Refuse code that drives the design in a simulator alone. Yield what is less sure."""
    for pattern, option, what in (
        (_TRANSLATE_OFF, "--no-default-translate-off-format", "code under translate_off"),
        (_SYNTHESIS, "--no-synthesis-define", "code that depends on SYNTHESIS"),
    ):
        regions = {
            f"{file}:{text.count(chr(10), 0, found.start()) + 1}: ": found[0]
            for file, text in reader.copies.texts.items()
            for found in pattern.finditer(text)
        }
        if not regions:
            continue
        first, tree = next(iter(regions)), reader.parse(option)
        if tree is None:
            yield f"{first}{what} could not be read, and might drive the design in a simulator."
            continue
        whole = Processes(tree)
        whole.ignore(spare)
        built, simulated = _assignments(design), _assignments(whole)
        names = [name for name, _ in sorted(simulated - built) + sorted(built - simulated)]
        if not names:
            continue
        assigning = (
            (place, name)
            for name in names
            for place, region in regions.items()
            if re.search(rf"\b{re.escape(name)}\b[^;=]*=", region)
        )
        place, name = next(assigning, (first, names[0]))
        # `ifdef SYNTHESIS` with an `else` is the usual way to give two versions of one circuit.
        if pattern is _SYNTHESIS and built - simulated:
            yield f"{place}a simulator takes other code for {name}. That for SYNTHESIS was checked."
        else:
            raise Refused(
                f"{place}{what} changes {name}, so a simulator and synthesis see different "
                "designs. Keep only assertions, messages and debug signals there"
            )


def _assignments(design: Processes) -> set[tuple[str, str]]:
    """Each assignment that matters: its target, and its text with the conditions around it."""

    def plain(symbol: re.Match[str]) -> str:
        """slang's numbers differ between runs, and a parameter's value may."""
        return f"{symbol[1]}={design.symbols.get(symbol[0], {}).get('value')}"

    found = set()
    for signal in design.live:
        writers = design.writers[signal]
        # The initial value of a register does not count.
        writes = [w for p, w in writers if p.kind != INITIAL or p.pauses] or [w for _, w in writers]
        for write in {id(write.statement.get("right")): write for write in writes}.values():
            text = json.dumps([write.statement, [(b.arm, b.tests) for b in write.branches]])
            text = re.sub(r'(?<=")[\d.]+ ([^"]*)', plain, text)
            text = re.sub(r', "(?:constant|addr)": (?:"[^"]*"|\d+)|\$\d+', "", text)
            found.add((write.name, text + str(sorted({read.name for read in write.reads}))))
    return found
