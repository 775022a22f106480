"""Reads the netlist that `ghdl --synth --out=dump` prints, as one flat list of cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lightsout.toolchain.errors import Refused, ToolError


class Net(NamedTuple):
    key: str
    width: int


class Place(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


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
    name = re.sub(r"(?a)[^\w.\[\]]", "_", re.sub(r"^(%\d+\.)+|[\\%]", "", name))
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
