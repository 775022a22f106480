"""Finds the registers that slang takes for constants, because no write to them can ever happen.

Such a register would keep its initialiser, and initial values are not to be trusted.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from lightsout.checker.rtl.verilog.processes import Node


def initialised(module: Mapping[str, Any]) -> dict[str, str]:
    """The variables that nothing drives but their initial value, each with the cell that does."""
    cells = {
        tuple(cell["connections"]["Y"]): name
        for name, cell in module["cells"].items()
        if cell["type"] == "$buf"
        and "src" not in cell["attributes"]
        and {"0", "1"}.issuperset(cell["connections"]["A"])
    }
    wires = {name: tuple(wire["bits"]) for name, wire in module["netnames"].items()}
    return {name: cells[bits] for name, bits in wires.items() if bits in cells}


def clocked(root: Node) -> set[str]:
    """The variables that slang's syntax tree assigns with `<=` outside `initial` blocks."""
    names, written = {}, set()
    for path, node in _walk(root, ()):
        if node.get("kind") == "Variable":
            names[f"{node['addr']} {node['name']}"] = ".".join(path[2:])
        elif node.get("isNonBlocking"):
            target = node["left"]
            while isinstance(target.get("value"), dict):
                target = target["value"]
            written.add(target.get("symbol"))
    return {name for symbol, name in names.items() if symbol in written}


def make_register(module: Mapping[str, Any], cell: str, clock: str) -> None:
    """Turn a constant's driver into a register that keeps its value."""
    nets = module["cells"][cell]["connections"]["Y"]
    connections = {"CLK": module["ports"][clock]["bits"], "D": nets, "Q": nets}
    module["cells"][cell] |= {"type": "$dff", "connections": connections}


def _walk(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
    if isinstance(node, dict):
        if node.get("isUninstantiated") or node.get("procedureKind") == "Initial":
            return
        if node.get("name") and node.get("kind") != "InstanceBody":
            path = (*path, node["name"])
        yield path, node
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _walk(child, path)
