"""Reads the netlist that `ghdl --synth --out=dump` prints, as one flat list of cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lightsout.checker.rtl.vhdl.tokens import Place
from lightsout.toolchain.errors import Refused, ToolError

HOLDERS = ("$signal", "$isignal", "$output", "$ioutput", "$inout", "$iinout")
"""A signal, variable or output port. Its inputs are what is assigned, and any initial value."""

COPIES = (*HOLDERS, "$port", "$nop")
"""The gates whose output is their first input."""

_BITWISE = (*COPIES, "$not", "$and", "$or", "$xor", "$nand", "$nor", "$xnor")


class Net(NamedTuple):
    key: str
    width: int


@dataclass
class Cell:
    """A gate, or a use of an entity. A `$signal` passes its input on, under a designer's name."""

    kind: str
    name: str
    place: Place | None = None
    parameters: list[int] = field(default_factory=list)
    inputs: list[Net] = field(default_factory=list)
    outputs: list[Net] = field(default_factory=list)


@dataclass
class Circuit:
    """The top entity. Each port is the net inside that it drives, or that drives it."""

    name: str
    inputs: dict[str, Net]
    outputs: dict[str, Net]
    cells: list[Cell]

    def drivers(self) -> dict[Net, Cell]:
        return {net: cell for cell in self.cells for net in cell.outputs}

    def add(self, kind: str, width: int, near: Cell, *inputs: Net, parameter: int = 0) -> Net:
        """The output of a new gate."""
        net = Net(f"{near.outputs[0].key}_{len(self.cells)}", width)
        self.cells.append(Cell(kind, "", near.place, [parameter], list(inputs), [net]))
        return net

    def live_bits(self) -> dict[Net, int]:
        """For each net that can reach an output, a mask of the bits that can."""
        drivers = self.drivers()
        live: dict[Net, int] = {}
        pending = [(net, -1) for net in self.outputs.values()]
        while pending:
            net, bits = pending.pop()
            if not (bits := bits & (1 << net.width) - 1 & ~live.get(net, 0)):
                continue
            live[net] = live.get(net, 0) | bits
            if (cell := drivers.get(net)) is None:
                continue
            if cell.kind in _BITWISE:
                pending += [(n, bits) for n in cell.inputs[: 1 if cell.kind in COPIES else 2]]
            elif cell.kind in ("$dff", "$adff"):  # a clock or a reset, and then a value
                pending += [(n, bits if at % 2 else -1) for at, n in enumerate(cell.inputs)]
            elif sources := routes(cell):
                pending += [(n, bits << by if by > 0 else bits >> -by) for n, by in sources]
                routed = {n for n, _ in sources}
                others = cell.inputs[:1] if "mux" in cell.kind else set(cell.inputs) - routed
                pending += [(n, -1) for n in others]
            else:
                pending += [(n, -1) for n in cell.inputs]
        return live

    def prune(self) -> dict[Net, int]:
        """Keep only the cells that an output needs, and return `live_bits`."""
        live, drivers = self.live_bits(), self.drivers()
        pending, needed = list(self.outputs.values()), set(self.outputs.values())
        while pending:
            if cell := drivers.get(pending.pop()):
                pending += [net for net in cell.inputs if net not in needed]
                needed.update(cell.inputs)
        self.cells = [cell for cell in self.cells if not needed.isdisjoint(cell.outputs)]
        return live


def routes(cell: Cell) -> list[tuple[Net, int]]:
    """The inputs whose bits a gate can pass on as they are, and how much higher they lie there."""
    if cell.kind in ("$mux2", "$mux4", "$pmux"):
        return [(net, 0) for net in cell.inputs[1:]]
    if cell.kind in ("$extract", "$dyn_insert"):
        return [(cell.inputs[0], cell.parameters[0] if cell.kind == "$extract" else 0)]
    found, offset = [], 0
    for net in reversed(cell.inputs) if cell.kind.startswith("$concat") else ():
        found.append((net, -offset))
        offset += net.width
    return found


@dataclass
class _Module:
    name: str
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    cells: list[Cell] = field(default_factory=list)

    def boundary(self) -> Cell:
        """The cell whose outputs are this module's inputs, and the other way round."""
        if not self.cells or self.cells[0].kind != self.name:
            raise Refused(f"there is no entity for the component {_plain(self.name)}")
        return self.cells[0]


def read_dump(text: str) -> Circuit:
    """The first entity of a dump, with all that it uses."""
    modules = _modules(text)
    if not modules:
        raise ToolError("GHDL printed no netlist", text)
    for module in modules.values():
        ports = (
            dict(zip(module.cells[0].inputs, module.outputs, strict=False)) if module.cells else {}
        )
        for cell in module.cells:
            if cell.kind in ("$output", "$ioutput"):
                cell.name = ports.get(cell.outputs[0], cell.name)
    top = next(iter(modules.values()))
    return Circuit(
        _plain(top.name),
        dict(zip(top.inputs, top.boundary().outputs, strict=True)),
        dict(zip(top.outputs, top.boundary().inputs, strict=True)),
        list(_flatten(modules, top, "", "")),
    )


def _modules(text: str) -> dict[str, _Module]:
    modules: dict[str, _Module] = {}
    module, cell, place = _Module(""), Cell("", ""), None
    for line in text.split("\n"):
        word, _, rest = line.strip().partition(" ")
        if word == "module":
            module = _Module(rest.partition(" ")[2])
            if not module.name.startswith("$"):
                modules[module.name] = module
        elif word == "#" and (found := re.fullmatch(r"(.*):(\d+):(\d+)", rest)):
            place = Place(found[1], int(found[2]), int(found[3]))
        elif word == "instance" and (found := re.fullmatch(r"(.*)\{i\d+\}: (.*)", rest)):
            cell, place = Cell(found[2], _plain(found[1]), place), None
            if cell.kind in ("$signal", "$port") and re.fullmatch(r"%\d+", found[1]):
                cell.kind = "$nop"  # GHDL's own, with no name
            if cell.kind != "$top":
                module.cells.append(cell)
        elif word in ("input", "output", "inout") and rest.endswith(";"):
            ports = module.inputs if word == "input" else module.outputs
            ports.append(_plain(re.sub(r"(\[(\d+:0|\?)\])?;$", "", rest)))
        elif word == "parameters" and cell.kind.startswith("$"):
            cell.parameters = [int(value.rpartition("=")[2]) for value in rest.split()]
        elif word == "input":
            cell.inputs += _nets(rest) or [Net("", 0)]
        elif word == "outputs":
            cell.outputs = _nets(rest)
    return modules


def _nets(text: str) -> list[Net]:
    return [Net(key, int(width)) for key, width in re.findall(r"\{n(\d+)w(\d+)\}", text)]


def _plain(name: str) -> str:
    """A dotted name without GHDL's marks. An unlabelled process adds nothing to it."""
    name = re.sub(
        r"(?a)[^\w.\[\]]", "_", re.sub(r"^(%\d+\.)+|\\lightsout_added\w+\.|[\\%]", "", name)
    )
    return name or "_"


def _flatten(modules: dict[str, _Module], module: _Module, path: str, tag: str) -> Iterator[Cell]:
    """A module's cells, with `path` before their names and `tag` before their nets' keys."""

    def tagged(nets: list[Net], tag: str) -> list[Net]:
        return [Net(tag + net.key, net.width) for net in nets]

    for number, cell in enumerate(module.cells[1:]):
        name, inputs, outputs = (
            path + cell.name,
            tagged(cell.inputs, tag),
            tagged(cell.outputs, tag),
        )
        if cell.kind not in modules:
            yield replace(cell, name=name, inputs=inputs, outputs=outputs)
            continue
        part, inner = modules[cell.kind], f"{tag}{number}_"
        boundary = part.boundary()
        yield from _flatten(modules, part, f"{name}.", inner)
        sources = inputs + tagged(boundary.inputs, inner)
        sinks = tagged(boundary.outputs, inner) + outputs
        for port, source, sink in zip(part.inputs + part.outputs, sources, sinks, strict=True):
            yield Cell("$port", f"{name}.{port}", boundary.place, [], [source], [sink])
