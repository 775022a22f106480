"""Compiles a netlist to WebAssembly that simulates 64 copies of it at once, one a bit.

The module exports `memory` and `run(cycles, inputs, outputs)`. Memory starts with the flip-flops,
a 64-bit word each. Each cycle reads a word for each input bit at the address `inputs`, writes one
for each output bit at `outputs`, and moves both on.

The gates are split into parts. A lazy module skips each part whose operands have not changed, which
pays where most of a design is at rest. Whoever sets its flip-flops must clear the rest of the
memory that it reserves.
"""

from collections.abc import Iterator
from typing import NamedTuple

import wasmtime

from lightsout.toolchain.gates.netlist import Netlist, Op, flat
from lightsout.toolchain.gates.wasm_schedules import Eager, Lazy

_GATES_PER_PART = 256  # compile time grows faster than a function's size
_GATES_PER_LAZY_PART = 64  # so that few resting gates run along with a busy one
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
    per_part = _GATES_PER_LAZY_PART if lazy else _GATES_PER_PART
    part_of = {net: index // per_part for index, net in enumerate(order)}
    reserved = 2 * size
    for net in order:
        for operand in netlist.gates[net].operands:
            if operand not in loads and part_of[operand] != part_of[net]:
                loads[operand] = f"i32.const 0 i64.load offset={reserved}"
                stores.setdefault(operand, []).append(("i32.const 0", reserved))
                reserved += 8

    parts = [order[n : n + per_part] for n in range(0, len(order), per_part)]
    schedule = Lazy(netlist, part_of, len(parts), reserved) if lazy else Eager(size, reserved)

    def statements(part: int) -> Iterator[str]:
        yield " ".join(f"(local $n{net} i64)" for net in parts[part])
        for net in parts[part]:
            op, operands = netlist.gates[net]
            values = [f"local.get $n{n}" if part_of[n] == part else loads[n] for n in operands]
            yield f"{_CODE[op].format(*values) if op else loads[net]} local.set $n{net}"
            if op and net in loads:  # another part reads it
                yield schedule.notice(net, f"local.get $n{net}", loads[net])
            for base, offset in stores.get(net, ()):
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
