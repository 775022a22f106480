"""Reads anyone's RTL into a netlist that assumes nothing in the design's favour.

Yosys only elaborates. No optimisation runs, initial values of registers are never looked at, and
each `x` becomes a bit of the input `reader.X`.
"""

import json
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lightsout.checker.rtl.cells import COMPLETE, Draft, check_storage
from lightsout.checker.rtl.gate_order import untangle
from lightsout.checker.rtl.operators import MAX_GATES, Operators, too_many_gates
from lightsout.checker.rtl.ports import CLOCK, Port, match
from lightsout.checker.rtl.sources import Copies, Sources, copy_files, copy_text
from lightsout.checker.rtl.verilog import slang, unwritten_registers
from lightsout.checker.rtl.vhdl import ghdl
from lightsout.toolchain import yosys
from lightsout.toolchain.errors import Refused, ToolError
from lightsout.toolchain.gates.netlist import Netlist

__all__ = ["Design", "Port", "Sources", "read_design", "read_rtlil"]

_ASSERTIONS = "The design's own assertions and assumptions were ignored."

# With -ifx, branches keep the priority and the matching that they have in a simulator.
_TO_CELLS = f"""
    read_rtlil in.il; hierarchy -auto-top; proc -ifx -noopt -norom
    setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy
    {yosys.NAME_REGISTERS}; flatten; write_json out
"""


@dataclass(frozen=True)
class Design:
    """The netlist's ports have our names. Its registers and wires have the designer's."""

    top: str
    language: str  # "verilog" or "vhdl"
    netlist: Netlist
    names: dict[str, str]  # our name for each port, the clock included: theirs
    notes: list[str]
    synthesisable: str  # RTLIL
    inverted: frozenset[str] = frozenset()  # our ports whose sense is the opposite of theirs
    spare: list[str] = field(default_factory=list)  # their other outputs
    copies: Copies = field(default_factory=Copies)  # the Verilog that was read
    translation: ghdl.Translation | None = None  # how VHDL became that Verilog
    doubts: list[str] = field(default_factory=list)  # where a simulator might differ, and why


def read_design(sources: Sources, interface: Mapping[str, Port], seconds: float) -> Design:
    """Read Verilog, SystemVerilog or VHDL files, whose top module must have certain ports."""
    deadline = time.monotonic() + seconds
    vhdl = {Path(file).suffix.lower() in (".vhd", ".vhdl") for file in sources.files}
    if len(vhdl) != 1:
        raise Refused("VHDL and Verilog cannot be mixed" if vhdl else "no file was given")
    if vhdl == {True}:
        translation = ghdl.to_verilog(sources.files, sources.top, seconds)
        copies = copy_text(translation.verilog, "")
        try:
            design = _read(copies, None, interface, sources.ports, deadline)
        except Refused as refusal:
            raise Refused(re.sub(r"^:[\d:]+ ", "", str(refusal))) from None
        return replace(
            design,
            top=translation.top,
            language="vhdl",
            translation=translation,
            doubts=list(translation.doubts),
        )
    return _read(copy_files(sources), sources.top, interface, sources.ports, deadline)


def read_rtlil(
    rtlil: str, interface: Mapping[str, Port], ports: Mapping[str, str], seconds: float
) -> Design:
    """Read a design that is already elaborated, such as Amaranth's."""
    _check_size(rtlil)
    design = _lower(*_cells(rtlil, time.monotonic() + seconds), interface, ports, [])
    if re.search(r"^\s*cell \$(check|assert|assume)\b", rtlil, re.M):
        design.notes.append(_ASSERTIONS)
    return replace(design, synthesisable=_without_checks(rtlil))


def _read(
    copies: Copies,
    top: str | None,
    interface: Mapping[str, Port],
    ports: Mapping[str, str],
    deadline: float,
) -> Design:
    top, code = slang.find_top(copies, top, interface), copies.code()
    # Memories show their size before they are expanded, and suit synthesis. Plain registers have
    # the exact names and indexing of the source.
    try:
        compact = slang.elaborate(copies, top, deadline, memories=True)
    except Refused as refusal:
        if "memor" not in str(refusal):
            raise
        compact = slang.elaborate(copies, top, deadline, memories=False)
    exact = compact
    if _check_size(compact):
        exact = slang.elaborate(copies, top, deadline, memories=False)
    try:
        name, module = _cells(exact, deadline)
        constants = unwritten_registers.initialised(module)
        registers = {n for n in constants if unwritten_registers.may_be_written(n, code)}
        if registers:
            registers &= unwritten_registers.clocked(slang.syntax_tree(copies, top, deadline))
        design = _lower(top or name, module, interface, ports, [constants[n] for n in registers])
    except Refused as refusal:
        raise Refused(copies.restore(str(refusal))) from None
    if re.search(r"\b(assert|assume|restrict)\s*(\(|#|property\b|final\b)", code):
        design.notes.append(_ASSERTIONS)
    return replace(design, synthesisable=_without_checks(compact), copies=copies)


def _check_size(rtlil: str) -> bool:
    """Refuse a design that is too large to expand, and say whether it has memories."""
    if max(map(int, re.findall(r"^ *wire width (\d+)", rtlil, re.M)), default=0) > MAX_GATES:
        raise too_many_gates()
    flip_flop = r"^ *cell \$\w*dff.*\n(?: *parameter .*\n)*? *parameter \\WIDTH (\d+)"
    widths = re.findall(flip_flop, rtlil, re.M)
    bits = 0
    for options in re.findall(r"^\s*memory ((?:\w+ -?\d+ )*)", rtlil, re.M):
        sizes = dict(re.findall(r"(\w+) (-?\d+)", options))
        bits += int(sizes.get("width", 1)) * int(sizes.get("size", 0))
    check_storage(bits + sum(map(int, widths)))
    return bits > 0


def _without_checks(rtlil: str) -> str:
    cell = (
        r"^(?: *attribute .*\n)* *cell \$(?:check|print|assert|assume|cover) .*\n(?:.*\n)*? *end\n"
    )
    return re.sub(cell, "", rtlil, flags=re.M)


def _cells(rtlil: str, deadline: float) -> tuple[str, dict[str, Any]]:
    """The top module's name, and its JSON as flat word-level cells."""
    # These two attributes would let Yosys depart from what a simulator does.
    plain = re.sub(r"^\s*attribute \\parallel_case .*\n", "", rtlil, flags=re.M)
    plain = re.sub(r"^(\s*attribute \\)full_case ", rf"\1{COMPLETE} ", plain, flags=re.M)
    # The designer's `x` is written as `z`, to tell it from the filler that `proc` adds.
    plain = re.sub(r"^\s*(?:assign|connect) .*'[01z]*x.*", _x_as_z, plain, flags=re.M)
    try:
        cells = yosys.run(_TO_CELLS, {"in.il": plain}, max(deadline - time.monotonic(), 0.01))
    except ToolError as error:
        raise Refused(f"the design cannot be read: {error}") from None
    modules = json.loads(cells)["modules"]
    top = next((name for name, module in modules.items() if "top" in module["attributes"]), None)
    if top is None:
        raise Refused("there is no module to check")
    return top, modules[top]


def _lower(
    top: str,
    module: dict[str, Any],
    interface: Mapping[str, Port],
    ports: Mapping[str, str],
    dormant_cells: list[str],
) -> Design:
    found = {name: Port(p["direction"], len(p["bits"])) for name, p in module["ports"].items()}
    matched = match(top, found, interface, ports)
    for cell in dormant_cells:
        unwritten_registers.wake(module, cell, matched.names[CLOCK])

    gates = Operators()
    inputs = {n: gates.input(n, p.width) for n, p in interface.items() if p.direction == "input"}
    theirs = {
        matched.names[name]: [~bit for bit in word] if name in matched.inverted else word
        for name, word in inputs.items()
    }
    draft = Draft(module, theirs, gates)
    outputs = {
        ours: draft.read(module["ports"][name]["bits"])
        for ours, name in matched.names.items()
        if ours not in inputs
    }
    netlist, asynchronous = untangle(draft, inputs, outputs, matched.names[CLOCK])

    notes = []
    if matched.spare:
        notes.append(f"These outputs were ignored: {_some(matched.spare)}.")
    if asynchronous:
        notes.append(
            f"The reset of {_some(asynchronous)} is asynchronous, and was checked as such. "
            "The challenge asks for a synchronous reset."
        )
    return Design(
        top, "verilog", netlist, matched.names, notes, "", matched.inverted, matched.spare
    )


def _x_as_z(line: re.Match[str]) -> str:
    return re.sub(r"(?<=\s)\d+'s?[01xz]+", lambda constant: constant[0].replace("x", "z"), line[0])


def _some(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
