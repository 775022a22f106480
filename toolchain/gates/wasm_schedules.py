"""When the parts of a compiled netlist run, and how its flip-flops are clocked.

A schedule gives WebAssembly text: further `functions`, the body of a `cycle`, and a `notice` to run
before a net's new value replaces its old one in memory. `reserved` is where its own memory ends.
"""

from collections import defaultdict

from lightsout.toolchain.gates.netlist import Netlist, flat


class Eager:
    """Runs every part in every cycle, and then copies all flip-flops' inputs to their outputs."""

    functions = ""

    def __init__(self, size: int, reserved: int) -> None:
        self.size, self.reserved = size, reserved

    def notice(self, net: int, new: str, old: str) -> str:
        return ""

    def cycle(self, calls: list[str]) -> str:
        size = f"(i32.const {self.size})"
        return f"{' '.join(calls)} (memory.copy (i32.const 0) {size} {size})"


class Lazy:
    """Runs a part only if a net that it reads has changed, and then clocks its flip-flops.

    Its memory holds the last cycle's inputs, and two bytes for each part: whether it is asleep,
    and whether it ran in this cycle. A part that writes an output never sleeps.
    """

    def __init__(self, netlist: Netlist, part_of: dict[int, int], parts: int, start: int) -> None:
        inputs, flip_flops = flat(netlist.inputs), netlist.flip_flops()
        self.asleep = start + 8 * len(inputs)
        self.ran = self.asleep + (parts // 8 + 1) * 8
        self.reserved = 2 * self.ran - self.asleep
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
        return f"{self.sample} {_eights(gates, self.asleep, 1)} {_eights(edges, self.ran, 0)}"


def _eights(steps: list[str], flags: int, idle: int) -> str:
    """Skip eight steps with one look, if each one's byte from `flags` on is `idle`."""
    groups = []
    for start in range(0, len(steps), 8):
        group = steps[start : start + 8]
        resting = int.from_bytes(bytes([idle] * len(group)), "little")
        differs = f"(i64.ne (i64.load (i32.const {flags + start})) (i64.const {resting}))"
        groups.append(f"(if {differs} (then {' '.join(group)}))")
    return " ".join(groups)


def _get(address: int) -> str:
    return f"(i32.load8_u (i32.const {address}))"


def _set(address: int, value: int) -> str:
    return f"(i32.store8 (i32.const {address}) (i32.const {value}))"
