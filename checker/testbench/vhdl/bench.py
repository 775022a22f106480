"""What both VHDL testbenches need: the types of the design's ports, and GHDL's commands."""

import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lightsout.checker.rtl.frontend import Design
from lightsout.checker.rtl.vhdl import ghdl
from lightsout.checker.testbench import replay, templates

NAME = "lightsout_testbench"
FILE = f"{NAME}.vhd"


class _Port(NamedTuple):
    ours: str
    theirs: str
    type: str  # the designer's, but with a range that needs no generic
    shape: Literal["scalar", "vector", "integer"]
    input: bool
    inverted: bool
    first: int  # where its bits begin in the testbench's vector of all inputs, or of all outputs
    width: int


def render(kind: str, design: Design, texts: Sequence[str], **values: Any) -> str:
    """The testbench of one kind, `rules` or `replay`, around a design with these sources."""
    context, header = _entity(texts, design.top)
    ports = list(_ports(design, header))
    return templates.render(
        f"vhdl/{kind}.vhd.j2",
        name=NAME,
        top=design.top,
        context=context,
        ports=ports,
        input_bits=sum(port.width for port in ports if port.input),
        output_bits=sum(port.width for port in ports if not port.input),
        **values,
    )


def write_copies(texts: Sequence[str], folder: Path) -> list[str]:
    """Write sources under the names that GHDL's messages have, and return those."""
    names = [ghdl.copy_name(number) for number in range(len(texts))]
    for name, text in zip(names, texts, strict=True):
        (folder / name).write_text(text, "latin-1")
    return names


def commands(design: Design, files: Sequence[str], *run_options: str) -> list[list[str]]:
    """The three steps that import, make and run a testbench, which is among the files."""
    assert design.translation is not None
    options = design.translation.options
    return [
        ["ghdl", "-i", *options, *files],
        ["ghdl", "-m", *options, NAME],
        ["ghdl", "-r", *options, NAME, *run_options],
    ]


def shell_command(steps: Sequence[Sequence[str]], folder: Path) -> str:
    return " && ".join(map(shlex.join, [["cd", str(folder.absolute())], *steps]))


def _ports(design: Design, header: str) -> Iterator[_Port]:
    pattern = r"([\w\s,]+):\s*(?:(?:in|out|inout|buffer)\s+)?([\w.]+)\s*(\(|range\b)?"
    types = {
        name: (mark, constraint)
        for names, mark, constraint in re.findall(pattern, header)
        for name in re.findall(r"\w+", names)
    }
    inputs = {"clk": 1} | replay.input_widths(design)
    for widths in (inputs, replay.output_widths(design)):
        first = 0
        for ours, width in widths.items():
            theirs = design.names[ours]
            mark, constraint = types.get(theirs.lower(), ("std_logic", ""))
            shape: Literal["scalar", "vector", "integer"] = "vector" if width > 1 else "scalar"
            if constraint == "(":
                mark, shape = f"{mark}({width - 1} downto 0)", "vector"
            elif constraint:
                mark, shape = f"{mark} range 0 to {2**width - 1}", "integer"
            inverted = ours in design.inverted
            yield _Port(ours, theirs, mark, shape, widths is inputs, inverted, first, width)
            first += width


def _entity(texts: Sequence[str], top: str) -> tuple[list[str], str]:
    """The `use` clauses before an entity, and its list of ports."""
    code = "\n".join(map(ghdl.code_of, texts)).lower()
    found = re.search(rf"(?s)\bentity\s+{re.escape(top.lower())}\s+is\b(.*?)\bend\b", code)
    assert found is not None
    before = re.split(r"\bend\b", code[: found.start()])[-1]
    clauses = [
        " ".join(c.split()) for c in re.findall(r"\b(?:library|use|context)\s[^;]*;", before)
    ]
    known = ("library ieee;", "use ieee.std_logic_1164.all;")
    return [c for c in clauses if c not in known], re.split(r"\bport\s*\(", found[1])[-1]
