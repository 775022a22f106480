"""Reads Yosys's gate-level JSON into a `Netlist`, and refuses what is not synchronous logic."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from lightsout.toolchain.errors import Refused
from lightsout.toolchain.gates.netlist import Builder, Netlist, Wire

X = "x"
"""The input that supplies every `x`, `z` and undriven net, one bit for each."""

REGISTER = "lightsout_register"
"""The attribute that marks the wires whose names registers should take."""

_Net = int | str  # Yosys numbers nets, and writes constants as "0", "1", "x" and "z"
_Cell = dict[str, Any]

_GATES: dict[str, tuple[str, Callable[..., Wire]]] = {
    "$_BUF_": ("A", lambda a: a),
    "$_NOT_": ("A", lambda a: ~a),
    "$_AND_": ("AB", lambda a, b: a & b),
    "$_OR_": ("AB", lambda a, b: a | b),
    "$_XOR_": ("AB", lambda a, b: a ^ b),
    "$_XNOR_": ("AB", lambda a, b: ~(a ^ b)),
    "$_MUX_": ("ABS", lambda a, b, s: s.ite(b, a)),
}


def read_json(text: str, clock: str = "clk") -> Netlist:
    """The top module of a flat design."""
    return read_module(top_module(text), clock)


def top_module(text: str) -> dict[str, Any]:
    """The JSON object of a flat design's top module."""
    modules = list(json.loads(text)["modules"].values())
    top: dict[str, Any] = next((m for m in modules if "top" in m["attributes"]), modules[0])
    return top


def read_module(module: Mapping[str, Any], clock: str) -> Netlist:
    """A module that holds only simple gates and `$_DFF_P_` flip-flops."""
    return _Reader(module, clock).read()


class _Reader:
    def __init__(self, module: Mapping[str, Any], clock: str) -> None:
        self.module, self.clock = module, clock
        self.builder = Builder()
        self.wires: dict[_Net, Wire] = {"0": self.builder.false, "1": self.builder.true}
        self.drivers: dict[_Net, _Cell] = {}
        self.unknowns: list[int] = []
        self.named = {n: w for n, w in module["netnames"].items() if "$" not in n}

    def read(self) -> Netlist:
        outputs = {}
        self._check_drivers()
        for name, port in self.module["ports"].items():
            if port["direction"] == "output":
                outputs[name] = port["bits"]
            elif name != self.clock:
                word = self.builder.input(name, len(port["bits"]))
                self.wires.update(zip(port["bits"], word, strict=True))
        flip_flops = self._sort_cells()
        self._trim_names(flip_flops)
        registers = self._group(flip_flops)
        for name, nets in registers.items():
            self.wires.update(zip(nets, self.builder.register(name, len(nets)), strict=True))
        for name, nets in registers.items():
            self.builder.drive(name, [self._wire(_pin(flip_flops[q], "D")) for q in nets])
        words = {name: [self._wire(net) for net in nets] for name, nets in outputs.items()}
        for name, entry in self.named.items():
            if all(net in self.wires for net in entry["bits"]):
                self.builder.netlist.wires[name] = [self.wires[net].net for net in entry["bits"]]
        if self.unknowns:
            self.builder.netlist.inputs[X] = self.unknowns
        return self.builder.finish(words)

    def _check_drivers(self) -> None:
        """To keep one of a net's drivers and drop the others would hide a short circuit."""
        driven: list[_Net] = ["0", "1"]
        for name, port in self.module["ports"].items():
            if port["direction"] == "inout":
                raise Refused(f"the port {name} goes both ways, which is not supported")
            if port["direction"] == "input":
                driven += port["bits"]
        for cell in self.module["cells"].values():
            if cell["type"] in (*_GATES, "$_DFF_P_"):
                driven.append(_pin(cell, "Y" if cell["type"] in _GATES else "Q"))
        if len(set(driven)) < len(driven):
            raise Refused("a net has more than one driver")

    def _sort_cells(self) -> dict[_Net, _Cell]:
        flip_flops = {}
        for cell in self.module["cells"].values():
            if cell["type"] in _GATES:
                self.drivers[_pin(cell, "Y")] = cell
            elif cell["type"] == "$_DFF_P_":
                if [_pin(cell, "C")] != self.module["ports"].get(self.clock, {}).get("bits"):
                    raise Refused(f"a flip-flop is not clocked by {self.clock}")
                flip_flops[_pin(cell, "Q")] = cell
            elif cell["type"] != "$scopeinfo":
                raise Refused(f"a cell of type {cell['type']} is not supported")
        return flip_flops

    def _trim_names(self, flip_flops: Mapping[_Net, _Cell]) -> None:
        """A word keeps its name when Yosys has dropped its top bits, which nothing reads."""
        driven = {*flip_flops, *self.drivers, *self.wires}
        for name, entry in self.named.items():
            width = max((n + 1 for n, net in enumerate(entry["bits"]) if net in driven), default=0)
            self.named[name] = entry | {"bits": entry["bits"][: width or None]}

    def _group(self, flip_flops: Mapping[_Net, _Cell]) -> dict[str, list[_Net]]:
        """Gather flip-flops into registers, under the designer's names where there are any."""
        left = dict.fromkeys(flip_flops)
        registers = {}
        for name in sorted(self.named, key=lambda n: REGISTER not in self.named[n]["attributes"]):
            nets = self.named[name]["bits"]
            if len(set(nets)) == len(nets) and all(net in left for net in nets):
                registers[name] = nets
                for net in nets:
                    del left[net]
        return registers | {f"${net}": [net] for net in left}

    def _wire(self, root: _Net) -> Wire:
        """The wire for a net, built after the wires that it is made from."""
        path = [root]
        while path:
            net = path[-1]
            if net in self.drivers and net not in self.wires:
                pins, function = _GATES[self.drivers[net]["type"]]
                operands = [_pin(self.drivers[net], pin) for pin in pins]
                waiting = [n for n in operands if n in self.drivers and n not in self.wires]
                if waiting:
                    if waiting[0] in path:
                        raise Refused("the design has a combinational loop")
                    path.append(waiting[0])
                    continue
                self.wires[net] = function(*map(self._leaf, operands))
            path.pop()
        return self._leaf(root)

    def _leaf(self, net: _Net) -> Wire:
        if net in self.wires:
            return self.wires[net]
        [wire] = self.builder.input(X, 1)
        self.unknowns.append(wire.net)
        return wire


def _pin(cell: _Cell, name: str) -> _Net:
    net: _Net = cell["connections"][name][0]
    return net
