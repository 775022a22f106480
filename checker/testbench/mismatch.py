"""Tells the user of a mismatch between their simulator and our netlist."""

import re
from collections.abc import Iterator
from pathlib import Path

from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.rtl.sources import shown
from lightsout.checker.rtl.vhdl import ghdl
from lightsout.checker.testbench.cross_check import Mismatch

# What simulation and synthesis are known to read differently, the likeliest cause first.
_SUSPECTS = {
    r"(pragma|synthesis|synopsys)\s+(translate|synthesis)_off": "code that synthesis skips",
    r"`(ifn?def|elsif)\s+(VERILATOR|__ICARUS__|YOSYS|__slang__)": "code for only some tools",
    r"\balways\s*@\s*\((?![^)]*(edge|\*))": "a sensitivity list that may lack a signal",
    r"#\s*\d{3}|\bafter\s+(\d{3}|\d+\s*[um]s)": "a delay of more than half a clock cycle",
}


def explain(mismatch: Mismatch, folder: Path | None) -> str:
    """The refusal's message. A testbench that shows the mismatch is written, if given a folder."""
    simulator, difference = mismatch.simulator, mismatch.difference
    when = f"In cycle {len(mismatch.stimulus.cycles) - 1} after power-up"
    if difference:
        port = simulator.design.names[difference.port]
        lines = [
            f"no verdict: {simulator.name} and the checker read this design differently.",
            f"{when}, {port} is {difference.simulated} in {simulator.name}, "
            f"and {difference.expected} in the checker's netlist.",
            f"Likely cause: {_cause(simulator.design, simulator.sources, difference.simulated)}",
        ]
    else:
        lines = [
            f"no verdict: the design stops with a run-time error in {simulator.name}.",
            f"{when}: {mismatch.error}",
            "Likely cause: a value leaves its declared range, or logic never settles. "
            "Synthesised hardware would go on, with a value that the source does not define.",
        ]
    if folder is None:
        return "\n".join([*lines, "Give `output`, a folder, to get a testbench that shows it."])
    testbench, command = simulator.save(mismatch.stimulus, difference, folder)
    return "\n".join([*lines, f"Testbench: {testbench}", "To see it in a simulator:", command])


def _cause(design: Design, sources: Sources, simulated: str) -> str:
    if design.doubts:
        return design.doubts[0]
    for pattern, cause in _SUSPECTS.items():
        for name, text in _texts(design, sources):
            if found := re.search(pattern, text):
                line = text.count("\n", 0, found.start()) + 1
                return f"{name}:{line}: {cause}."
    if simulated.strip("01"):
        return "a signal with no driver or with several, or a block that never wakes up."
    cause = "GHDL's synthesis" if design.language == "vhdl" else "two blocks race, or slang"
    return f"{cause} misreads a construct on the way to that port. Try writing it more plainly."


def _texts(design: Design, sources: Sources) -> Iterator[tuple[str, str]]:
    if design.language == "vhdl":
        yield from ((shown(file), ghdl.read_text(file).lower()) for file in sources.files)
    else:
        yield from ((design.copies.origins[n], text) for n, text in design.copies.texts.items())
