"""Reads anyone's RTL into a netlist that assumes nothing in the design's favour.

Yosys only elaborates. No optimisation runs, initial values of registers are never looked at, and
each `x` becomes a bit of the input `reader.X`.
"""

import contextlib
import json
import re
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lightsout.checker.rtl.cells import Lowering, check_storage
from lightsout.checker.rtl.gate_order import may_be_high, to_netlist
from lightsout.checker.rtl.operators import MAX_GATES, Operators, too_many_gates
from lightsout.checker.rtl.ports import CLOCK, RESET, Port, match
from lightsout.checker.rtl.sources import Copies, Sources, copy_files, copy_text, shown
from lightsout.checker.rtl.verilog import (
    cases,
    hazards,
    simulation_only,
    slang,
    unwritten_registers,
)
from lightsout.checker.rtl.vhdl import ghdl
from lightsout.toolchain import yosys
from lightsout.toolchain.errors import Refused, ToolError
from lightsout.toolchain.gates.netlist import Netlist

__all__ = ["Design", "Port", "Sources", "read_design", "read_rtlil"]

_ASSERTIONS = "The design's own assertions and assumptions were ignored."

# With -ifx, an `x` in a label matches nothing, as in a simulator.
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
    dont_cares: list[str] = field(default_factory=list)  # cases that give an x if no arm matches


def read_design(sources: Sources, interface: Mapping[str, Port], seconds: float) -> Design:
    """Read Verilog, SystemVerilog or VHDL files, whose top module must have certain ports."""
    deadline = time.monotonic() + seconds
    vhdl = {Path(file).suffix.lower() in (".vhd", ".vhdl") for file in sources.files}
    if len(vhdl) != 1:
        raise Refused("VHDL and Verilog cannot be mixed" if vhdl else "no file was given")
    for file in sources.files:
        sources.check_within(file)
        if Path(file).suffix == ".py":
            raise Refused(f"{shown(file)} is Python: call lightsout.check on its component")
    if vhdl == {True}:
        translation = ghdl.to_verilog(sources.files, sources.top, seconds)
        copies = copy_text(translation.verilog, "")
        try:
            design = _read(copies, None, interface, sources.ports, deadline, generated=True)
        except Refused as refusal:
            raise Refused(translation.placed(str(refusal))) from None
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
    *,
    generated: bool = False,
) -> Design:
    top = slang.find_top(copies, top, interface)
    try:
        with _deep_recursion():
            design = _read_top(
                slang.Reader(copies, top, deadline, generated=generated), interface, ports
            )
    except Refused as refusal:
        raise Refused(copies.restore(str(refusal))) from None
    if re.search(r"\b(assert|assume|restrict)\s*(\(|#|property\b|final\b)", copies.code()):
        design.notes.append(_ASSERTIONS)
    return replace(
        design,
        copies=copies,
        doubts=list(map(copies.restore, design.doubts)),
        dont_cares=list(map(copies.restore, design.dont_cares)),
    )


def _read_top(
    reader: slang.Reader, interface: Mapping[str, Port], ports: Mapping[str, str]
) -> Design:
    # Memories show their size before they are expanded, and suit synthesis. Plain registers have
    # the exact names and indexing of the source.
    try:
        compact = reader.elaborate(memories=True)
    except Refused as refusal:
        if "memor" not in str(refusal):
            raise
        compact = reader.elaborate(memories=False)
    exact, promises = cases.with_promises(
        reader.elaborate(memories=False) if _check_size(compact) else compact
    )
    name, module = _cells(exact, reader.deadline)
    source, constants = reader.processes, unwritten_registers.initialised(module)
    registers = unwritten_registers.clocked(source.tree) if source and constants else set()
    cells = [cell for register, cell in constants.items() if register in registers]
    design = _lower(reader.top or name, module, interface, ports, cells)

    if source:
        source.ignore(design.spare)
        reset = design.names[RESET], RESET in design.inverted
        design.doubts.extend(hazards.doubts(source, reader.copies, *reset))
        design.doubts.extend(simulation_only.doubts(source, reader, design.spare))
    for promise in promises:
        notes = design.doubts if promise.overlap else design.dont_cares
        broken = design.netlist.wires.pop(promise.wire, None)
        if broken and promise.describe() not in notes and may_be_high(design.netlist, broken[0]):
            notes.append(promise.describe())
    return replace(design, synthesisable=_without_checks(compact))


@contextlib.contextmanager
def _deep_recursion() -> Iterator[None]:
    """Room to walk a syntax tree, which has a level for each `else if` and each operator."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, 20_000))
    try:
        yield
    except RecursionError:
        raise Refused("an expression or a statement is nested too deeply: split it") from None
    finally:
        sys.setrecursionlimit(limit)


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
    # The designer's `x` is written as `z`, to tell it from the filler that `proc` adds.
    plain = re.sub(
        r"^\s*(?:assign|connect) .*'[01z]*x.*", _x_as_z, cases.with_priority(rtlil), flags=re.M
    )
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
    unwritten_cells: list[str],
) -> Design:
    found = {name: Port(p["direction"], len(p["bits"])) for name, p in module["ports"].items()}
    matched = match(top, found, interface, ports)
    for cell in unwritten_cells:
        unwritten_registers.make_register(module, cell, matched.names[CLOCK])

    gates = Operators()
    inputs = {n: gates.input(n, p.width) for n, p in interface.items() if p.direction == "input"}
    theirs = {
        matched.names[name]: [~bit for bit in word] if name in matched.inverted else word
        for name, word in inputs.items()
    }
    lowering = Lowering(module, theirs, gates)
    outputs = {
        ours: lowering.read(module["ports"][name]["bits"])
        for ours, name in matched.names.items()
        if ours not in inputs
    }
    netlist, asynchronous = to_netlist(lowering, inputs, outputs, matched.names[CLOCK])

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
