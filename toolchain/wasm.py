"""Compiles a netlist to WebAssembly that simulates 64 copies of it at once, one a bit.

The module exports `memory` and `run(cycles, inputs, outputs)`. Memory starts with the flip-flops,
a 64-bit word each. Each cycle reads a word for each input bit at the address `inputs`, writes one
for each output bit at `outputs`, and moves both on.

The gates are split into parts. A lazy module skips each part whose operands have not changed, which
pays where most of a design is at rest. Whoever sets its flip-flops must clear the rest of the
memory that it reserves.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import wasmtime

from lightsout.toolchain.netlist import Netlist, Op, flat

_GATES_PER_FUNCTION = 256  # compile time grows faster than a function's size
_POINTERS = "(param $in i32) (param $out i32)"

_CODE = {
    Op.NOT: "{0} i64.const -1 i64.xor",
    Op.AND: "{0} {1} i64.and",
    Op.OR: "{0} {1} i64.or",
    Op.XOR: "{0} {1} i64.xor",
    Op.MUX: "{1} {2} i64.xor {0} i64.and {2} i64.xor",
}


class Program(NamedTuple):
    code: bytes
    reserved: int  # the bytes of memory that it uses itself


def compile_netlist(netlist: Netlist, lazy: bool = False) -> Program:
    """The simulation of a netlist."""
    flip_flops = netlist.flip_flops()
    size = 8 * len(flip_flops)
    # Where to read each net that is not in a local variable, and where each must be written.
    loads = {0: "i64.const 0", 1: "i64.const -1"}
    stores: dict[int, list[tuple[str, int]]] = {}
    for index, (output, data) in enumerate(flip_flops):
        loads[output] = f"i32.const 0 i64.load offset={8 * index}"
        stores.setdefault(data, []).append(("i32.const 0", size + 8 * index))
    for index, net in enumerate(flat(netlist.inputs)):
        loads[net] = f"local.get $in i64.load offset={8 * index}"
    for index, net in enumerate(flat(netlist.outputs)):
        stores.setdefault(net, []).append(("local.get $out", 8 * index))

    order = _depth_first(netlist, list(stores))
    part_of = {net: index // _GATES_PER_FUNCTION for index, net in enumerate(order)}
    reserved = 2 * size
    for net in order:
        for operand in netlist.gates[net].operands:
            if operand not in loads and part_of[operand] != part_of[net]:
                loads[operand] = f"i32.const 0 i64.load offset={reserved}"
                stores.setdefault(operand, []).append(("i32.const 0", reserved))
                reserved += 8

    parts = [order[n : n + _GATES_PER_FUNCTION] for n in range(0, len(order), _GATES_PER_FUNCTION)]
    schedule = _Lazy(netlist, part_of, len(parts), reserved) if lazy else _Eager(size, reserved)

    def statements(part: int) -> Iterator[str]:
        yield " ".join(f"(local $n{net} i64)" for net in parts[part])
        for net in parts[part]:
            op, operands = netlist.gates[net]
            values = [f"local.get $n{n}" if part_of[n] == part else loads[n] for n in operands]
            yield f"{_CODE[op].format(*values) if op else loads[net]} local.set $n{net}"
            for base, offset in stores.get(net, ()):
                if offset >= 2 * size and base == "i32.const 0":
                    yield schedule.notice(net, f"local.get $n{net}", loads[net])
                yield f"{base} local.get $n{net} i64.store offset={offset}"

    functions = "\n".join(
        f"(func {_POINTERS} {' '.join(statements(n))})" for n in range(len(parts))
    )
    calls = [f"(call {n} (local.get $in) (local.get $out))" for n in range(len(parts))]
    in_size, out_size = 8 * len(flat(netlist.inputs)), 8 * len(flat(netlist.outputs))
    text = f"""(module
        (memory (export "memory") {schedule.reserved // 65536 + 1})
        {functions}
        {schedule.functions}
        (func (export "run") (param $cycles i32) {_POINTERS}
          (loop $cycle (if (local.get $cycles) (then
            {schedule.cycle(calls)}
            (local.set $in (i32.add (local.get $in) (i32.const {in_size})))
            (local.set $out (i32.add (local.get $out) (i32.const {out_size})))
            (local.set $cycles (i32.sub (local.get $cycles) (i32.const 1)))
            (br $cycle))))))"""
    return Program(bytes(wasmtime.wat2wasm(text)), schedule.reserved)


class _Eager:
    """Runs every part in every cycle, and then copies all flip-flops' inputs to their outputs."""

    functions = ""

    def __init__(self, size: int, reserved: int) -> None:
        self.size, self.reserved = size, reserved

    def notice(self, net: int, new: str, old: str) -> str:
        return ""

    def cycle(self, calls: list[str]) -> str:
        size = f"(i32.const {self.size})"
        return f"{' '.join(calls)} (memory.copy (i32.const 0) {size} {size})"


class _Lazy:
    """Runs a part only if a net that it reads has changed, and then clocks its flip-flops.

    Its memory holds the last cycle's inputs, and two bytes for each part: whether it is asleep,
    and whether it ran in this cycle. A part that writes an output never sleeps.
    """

    def __init__(self, netlist: Netlist, part_of: dict[int, int], parts: int, start: int) -> None:
        inputs, flip_flops = flat(netlist.inputs), netlist.flip_flops()
        self.asleep = start + 8 * len(inputs)
        self.ran, self.reserved = self.asleep + parts, self.asleep + (parts // 4 + 1) * 8
        self.readers: dict[int, set[int]] = defaultdict(set)
        for net, part in part_of.items():
            for source in (net, *netlist.gates[net].operands):
                if part_of[source] != part or not netlist.gates[source].op:
                    self.readers[source].add(part)
        self.sleepless = {part_of[net] for net in flat(netlist.outputs)}

        self.sample = " ".join(
            self._copy(net, f"local.get $in i64.load offset={8 * index}", start + 8 * index)
            for index, net in enumerate(inputs)
        )
        edges = [""] * parts
        for index, (output, data) in enumerate(flip_flops):
            new = f"i32.const 0 i64.load offset={8 * (len(flip_flops) + index)}"
            edges[part_of[data]] += self._copy(output, new, 8 * index)
        self.functions = "\n".join(f"(func $edge{n} {edge})" for n, edge in enumerate(edges))

    def _copy(self, net: int, new: str, address: int) -> str:
        notice = self.notice(net, new, f"i32.const 0 i64.load offset={address}")
        return f"{notice} i32.const 0 {new} i64.store offset={address} "

    def notice(self, net: int, new: str, old: str) -> str:
        wake = " ".join(_set(self.asleep + part, 0) for part in self.readers[net])
        return f"{new} {old} i64.ne if {wake} end"

    def cycle(self, calls: list[str]) -> str:
        gates, edges = [], []
        for part, call in enumerate(calls):
            asleep, ran = self.asleep + part, self.ran + part
            stays = f"{_set(asleep, int(part not in self.sleepless))} {_set(ran, 1)}"
            gates.append(f"(if (i32.eqz {_get(asleep)}) (then {stays} {call}))")
            edges.append(f"(if {_get(ran)} (then {_set(ran, 0)} (call $edge{part})))")
        return " ".join([self.sample, *gates, *edges])


def _get(address: int) -> str:
    return f"(i32.load8_u (i32.const {address}))"


def _set(address: int, value: int) -> str:
    return f"(i32.store8 (i32.const {address}) (i32.const {value}))"


def _depth_first(netlist: Netlist, roots: list[int]) -> list[int]:
    """The nets that the roots need, each soon after its operands, so that few are live at once."""
    order: dict[int, None] = {}
    pending = roots[::-1]
    while pending:
        missing = [n for n in netlist.gates[pending[-1]].operands if n not in order]
        if missing:
            pending += missing
        else:
            order[pending.pop()] = None
    return list(order)
