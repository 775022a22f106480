"""Turns the cells of a flat, unoptimised module into gates, which may still form loops."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from lightsout.checker.rtl.operators import Operators, Word
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.gates.netlist import Wire
from lightsout.toolchain.gates.reader import REGISTER

MAX_FLIP_FLOPS = 32_768
"""Memories count too, bit for bit."""

WILDCARDS = "lightsout_wildcards"
"""The attribute of a `===` that stands for `==?`."""

Net = int | str  # Yosys numbers nets, and writes constants as "0", "1", "x" and "z"
Cell = dict[str, Any]

_FLIP_FLOPS = ("$dff", "$dffe", "$adff", "$adffe", "$aldff", "$aldffe", "$dffsr", "$dffsre")
_IGNORED = ("$scopeinfo", "$print", "$check", "$assert", "$assume", "$cover", "$live", "$fair")
_OUTPUTS = ("Y", "Q")


@dataclass(frozen=True)
class Register:
    state: Word
    following: Word  # its value after the clock edge
    clock: Wire  # the register takes its value when this rises
    forcing: Word  # all that acts on it between edges
    place: str


@dataclass(frozen=True)
class Latch:
    """`output` is `held` in any cycle in which nothing is assigned."""

    held: int
    output: int
    name: str
    place: str


def number(cell: Cell, parameter: str) -> int:
    return int(cell["parameters"].get(parameter, "0").replace("x", "0") or "0", 2)


def place_of(thing: Mapping[str, Any]) -> str:
    """The start of a message about a cell or wire: `file:line: `, if that is known."""
    found = re.match(r"[^|]+?:\d+", thing["attributes"].get("src", ""))
    return f"{found[0]}: " if found else ""


def check_storage(bits: int) -> None:
    if bits > MAX_FLIP_FLOPS:
        raise Refused(
            f"the design is too large: it has {bits:,} bits of registers and memory, "
            f"and the limit is {MAX_FLIP_FLOPS:,}"
        )


class Lowering:
    """A module's gates, registers and latches.

    A net that is read before its driver is built is a leaf, and `links` leads on from it.
    """

    def __init__(self, module: Mapping[str, Any], inputs: Mapping[str, Word], gates: Operators):
        self.module, self.gates = module, gates
        self.named = {n: w for n, w in module["netnames"].items() if not w["hide_name"]}
        self.named = {n: w for n, w in self.named.items() if not re.search(r"(^|\.)\$", n)}
        self.registers: dict[str, Register] = {}
        self.latches: list[Latch] = []
        self.links: dict[int, int] = {}
        self.branches: set[int] = set()  # the muxes of `if` and `case`
        self.conflicts: dict[int, str] = {}  # a leaf for each net with two drivers: the complaint
        self.values: dict[Net, Wire] = {"0": gates.false, "1": gates.true}
        self._early: dict[Net, Wire] = {}
        self._drivers: dict[Net, Cell] = {}
        self._owners: dict[Net, list[str]] = defaultdict(list)
        for name, wire in self.named.items():
            for net in wire["bits"]:
                self._owners[net].append(name)
        for name, word in inputs.items():
            self.values.update(zip(module["ports"][name]["bits"], word, strict=True))
        cells = [c | {"name": n} for n, c in module["cells"].items() if c["type"] not in _IGNORED]
        self._find_drivers(cells)
        self._build(cells)

    def read(self, nets: Sequence[Net]) -> Word:
        """The wires for some nets. Each `x` or `z` is a new unknown, as is each undriven net."""
        word = []
        for net in nets:
            if net in self.values:
                word.append(self.values[net])
            elif isinstance(net, str):
                word.append(self.gates.unknown())
            elif net in self._drivers:
                if net not in self._early:
                    self._early[net] = self.gates.leaf()
                word.append(self._early[net])
            else:
                word.append(self.values.setdefault(net, self.gates.unknown()))
        return word

    def signals(self, nets: Sequence[int]) -> tuple[list[str], str]:
        """The designer's names for some of our nets, and a place where one of them is assigned."""
        order = {net: position for position, net in enumerate(nets)}
        found = [
            (order[wire.net], net)
            for net, wire in (*self.values.items(), *self._early.items())
            if wire.net in order and net in self._drivers
        ]
        names = [name for _, net in sorted(found) for name in self._owners[net]]
        places = [place_of(self._drivers[net]) for _, net in sorted(found)]
        places += [place_of(self.named[name]) for name in names]
        return list(dict.fromkeys(names)), next(filter(None, places), "")

    def _name(self, net: Net) -> str:
        names = self._owners[net] if isinstance(net, int) else []
        return min(names, key=lambda n: REGISTER not in self.named[n]["attributes"], default="")

    def _place(self, cell: Cell) -> str:
        name = self._name(next(iter(_driven(cell)), "x"))
        return place_of(cell) or (place_of(self.named[name]) if name else "")

    def _find_drivers(self, cells: Sequence[Cell]) -> None:
        for cell in cells:
            if not cell["type"].startswith("$"):
                raise Refused(f"{place_of(cell)}module {cell['type']} is a black box")
            for net in _driven(cell):
                if cell["type"] == "$tribuf":
                    name = self._name(net) or "a signal"
                    raise Refused(f"{self._place(cell)}{name} has a tri-state driver")
                if net in self._drivers or net in self.values:
                    name = self._name(net) or "a signal"
                    complaint = f"{self._place(cell)}{name} has more than one driver"
                    if net not in self._drivers:
                        raise Refused(complaint)
                    # Blocks often share a loop counter, whose last value nothing reads.
                    self.values[net] = self.gates.leaf()
                    self.conflicts[self.values[net].net] = complaint
                self._drivers[net] = cell

    def _build(self, cells: Sequence[Cell]) -> None:
        flip_flops = [cell for cell in cells if cell["type"] in _FLIP_FLOPS]
        memories = self.module.get("memories", {})
        writes = [cell for cell in cells if cell["type"] == "$memwr_v2"]
        stored = sum(len(cell["connections"]["Q"]) for cell in flip_flops)
        written = [memories[name] for name in {_memory(cell) for cell in writes}]
        check_storage(stored + sum(memory["width"] * memory["size"] for memory in written))
        states = [[self.gates.leaf() for _ in cell["connections"]["Q"]] for cell in flip_flops]
        for cell, state in zip(flip_flops, states, strict=True):
            if cell["type"] in ("$dff", "$dffe"):
                self._drive(cell["connections"]["Q"], state)
        for cell in self._in_order([c for c in cells if c["type"] not in _FLIP_FLOPS]):
            if cell["type"] == "$dlatch":
                self._latch(cell)
            elif cell["type"] not in ("$memrd_v2", "$memwr_v2", "$meminit_v2"):
                self._operator(cell)
        for cell, state in zip(flip_flops, states, strict=True):
            self._flip_flop(cell, state)
        for name, memory in memories.items():
            self._memory(name, memory, [cell for cell in cells if _memory(cell) == name])

    def _in_order(self, cells: Sequence[Cell]) -> Iterator[Cell]:
        """Drivers before their readers, as far as loops allow, so that constants fold at once."""
        left = {cell["name"] for cell in cells}
        pending = [(cell, False) for cell in reversed(cells)]
        while pending:
            cell, ready = pending.pop()
            if ready:
                yield cell
            elif cell["name"] in left:
                left.remove(cell["name"])
                pending.append((cell, True))
                nets = [net for nets in cell["connections"].values() for net in nets]
                drivers = {d["name"]: d for net in nets if (d := self._drivers.get(net))}
                pending += [(driver, False) for name, driver in drivers.items() if name in left]

    def _drive(self, nets: Sequence[Net], word: Word) -> None:
        for net, wire in zip(nets, word, strict=True):
            self.values.setdefault(net, wire)
            if net in self._early:
                self.links[self._early[net].net] = wire.net

    def _pin(self, cell: Cell, pin: str) -> Word:
        """An input of a cell, made active high."""
        word = self.read(cell["connections"][pin])
        low = f"{pin}_POLARITY" in cell["parameters"] and not number(cell, f"{pin}_POLARITY")
        return [~bit for bit in word] if low else word

    def _operator(self, cell: Cell) -> None:
        kind, connections = cell["type"], cell["connections"]
        width, first = len(connections.get("Y", [])), len(self.gates.netlist.gates)
        nets = {pin: word for pin, word in connections.items() if pin != "Y"}
        signed = "".join(pin for pin in "AB" if number(cell, f"{pin}_SIGNED"))
        branch = "$procmux" in cell["name"] and kind in ("$mux", "$pmux")
        if branch:
            nets |= _without_filler(nets["A"], nets["B"])
        if WILDCARDS in cell["attributes"]:
            nets = _without_wildcards(nets["A"], nets["B"])
        result: Word | None
        if kind in ("$eqx", "$nex") and _literal_x(nets["A"], nets["B"]):
            result = self.gates.constant(int(kind == "$nex"), width)
        else:
            pins = {pin: self._operand(kind, pin, word, width) for pin, word in nets.items()}
            if kind == "$pow":
                result = self.gates.power(pins["A"], pins["B"], signed, width)
            else:
                result = self.gates.apply(kind, pins, signed, width)
        if result is None:
            what = "a latch" if "latch" in kind or kind == "$sr" else f"a cell of type {kind}"
            name = self._name(next(iter(_driven(cell)), "x")) or "the design"
            raise Refused(f"{self._place(cell)}{name} needs {what}, which is not supported")
        if branch:
            self.branches.update(range(first, len(self.gates.netlist.gates)))
        self._drive(connections["Y"], result)

    def _operand(self, kind: str, pin: str, nets: Sequence[Net], width: int) -> Word:
        if (kind, pin) != ("$bmux", "A") or "z" not in nets:
            return self.read(nets)
        shared = self.read(["x"] * width)  # only one word is selected at a time
        return [shared[n % width] if x == "z" else self.read([x])[0] for n, x in enumerate(nets)]

    def _latch(self, cell: Cell) -> None:
        [enable], nets = self._pin(cell, "EN"), cell["connections"]["Q"]
        held = [self.gates.leaf() for _ in nets]
        word = self.gates.choose(enable, self._pin(cell, "D"), held)
        for net, old, new in zip(nets, held, word, strict=True):
            self.latches.append(Latch(old.net, new.net, self._name(net), self._place(cell)))
        self._drive(nets, word)

    def _flip_flop(self, cell: Cell, state: Word) -> None:
        gates, pins = self.gates, cell["connections"]
        following = self._pin(cell, "D")
        if "EN" in pins:
            following = gates.choose(self._pin(cell, "EN")[0], following, state)
        active: Word = []
        if "ARST" in pins:
            active = self._pin(cell, "ARST") * len(state)
            forced = self.read(cell["parameters"]["ARST_VALUE"][::-1][: len(state)])
        elif "ALOAD" in pins:
            active = self._pin(cell, "ALOAD") * len(state)
            loads = zip(pins["AD"], pins["Q"], state, strict=True)
            forced = [old if net == own else self.read([net])[0] for net, own, old in loads]
        elif "CLR" in pins:
            forced = [~clear for clear in self._pin(cell, "CLR")]
            active = [on | ~kept for on, kept in zip(self._pin(cell, "SET"), forced, strict=True)]
        if active:
            self._drive(pins["Q"], list(map(Wire.ite, active, forced, state)))
            following = list(map(Wire.ite, active, forced, following))
        [clock], forcing = self._pin(cell, "CLK"), active and active + forced
        register = Register(state, following, clock, forcing, self._place(cell))
        self.registers[self._register_name(cell)] = register

    def _register_name(self, cell: Cell) -> str:
        """The variable, field, word or range of bits that a cell holds."""
        nets = cell["connections"]["Q"]
        owner = self._name(nets[0])
        if not owner:
            return f"${len(self.registers)}"
        wire = self.named[owner]
        if wire["bits"] == nets:
            return owner
        part: str = cell["name"].partition("$driver$")[2]
        if part.startswith(owner) and part != owner and "$" not in part[len(owner) :]:
            return part
        places = [wire["bits"].index(net) for net in (nets[-1], nets[0]) if net in wire["bits"]]
        if wire.get("upto"):
            places = [len(wire["bits"]) - 1 - place for place in places]
        ends = dict.fromkeys(str(place + wire.get("offset", 0)) for place in places)
        return f"{owner}[{':'.join(ends)}]"

    def _memory(self, name: str, memory: Mapping[str, Any], cells: Sequence[Cell]) -> None:
        gates, width, start = self.gates, memory["width"], memory["start_offset"]
        addresses = range(start, start + memory["size"])
        writes = [cell for cell in cells if cell["type"] == "$memwr_v2"]
        writes.sort(key=lambda cell: number(cell, "PORTID"))
        if writes:
            words = {address: [gates.leaf() for _ in range(width)] for address in addresses}
        else:
            contents = _contents(cells, width)
            words = {a: self.read(contents.get(a, ["x"] * width)) for a in addresses}
        for address, state in words.items() if writes else ():
            following = self._written(state, gates.constant(address, 32), writes)
            clocks = {self._pin(cell, "CLK")[0].net for cell in writes}
            if len(clocks) > 1 or not all(number(cell, "CLK_ENABLE") for cell in writes):
                raise Refused(f"{place_of(memory)}memory {name} is not written on a single clock")
            clock = self._pin(writes[0], "CLK")[0]
            register = Register(state, following, clock, [], place_of(memory))
            self.registers[f"{name}[{address}]"] = register
        for port, cell in enumerate(c for c in cells if c["type"] == "$memrd_v2"):
            beyond, at = self.read(["x"] * width), self._pin(cell, "ADDR")
            table = [words.get(address, beyond) for address in range(addresses.stop)]
            data = gates.index(table or [beyond], at, beyond)
            if number(cell, "CLK_ENABLE"):
                mask = number(cell, "TRANSPARENCY_MASK")
                data = self._written(
                    data, at, [w for w in writes if mask >> number(w, "PORTID") & 1]
                )
                state = [gates.leaf() for _ in data]
                following = gates.choose(self._pin(cell, "EN")[0], data, state)
                register = Register(state, following, self._pin(cell, "CLK")[0], [], place_of(cell))
                self.registers[f"{name}.read{port}"], data = register, state
            self._drive(cell["connections"]["DATA"], data)

    def _written(self, word: Word, address: Word, writes: Sequence[Cell]) -> Word:
        """What some write ports make of the word at an address.

        Where two write the same bit and neither has priority, as in Amaranth, it is unknown.
        """
        earlier: dict[int, Word] = {}  # each port's enables
        for cell in writes:
            target = self._pin(cell, "ADDR")
            size = max(len(target), len(address))
            hit = self.gates.equal(self.gates.fit(target, size), self.gates.fit(address, size))
            enables = [hit & enable for enable in self._pin(cell, "EN")]
            data = self._pin(cell, "DATA")
            for port, rival in earlier.items():
                if not number(cell, "PRIORITY_MASK") >> port & 1:
                    data = list(map(Wire.ite, rival, self.read(["x"] * len(data)), data))
            earlier[number(cell, "PORTID")] = enables
            word = list(map(Wire.ite, enables, data, word))
        return word


def _driven(cell: Cell) -> list[Net]:
    pins = ("DATA",) if cell["type"] == "$memrd_v2" else _OUTPUTS
    return [net for pin in pins for net in cell["connections"].get(pin, [])]


def _memory(cell: Cell) -> str:
    name: str = cell["parameters"].get("MEMID", "")
    return name.removeprefix("\\")


def _without_filler(default: list[Net], cases: list[Net]) -> dict[str, list[Net]]:
    """`proc` gives a branch's temporaries an `x` outside that branch, where nothing reads them."""
    width = len(default)
    spare = [
        next((net for net in (default[bit], *cases[bit::width]) if net != "x"), "x")
        for bit in range(width)
    ]
    return {
        pin: [spare[n % width] if net == "x" else net for n, net in enumerate(nets)]
        for pin, nets in (("A", default), ("B", cases))
    }


def _without_wildcards(value: list[Net], pattern: list[Net]) -> dict[str, list[Net]]:
    pairs = [pair for pair in zip(value, pattern, strict=True) if pair[1] not in ("x", "z")]
    return {"A": [a for a, _ in pairs], "B": [b for _, b in pairs]}


def _literal_x(a: Sequence[Net], b: Sequence[Net]) -> bool:
    """Whether `===` compares a signal with a literal `x` or `z`, which no real value equals."""
    return any(
        all(isinstance(net, str) for net in one) and {"x", "z"} & set(one) and isinstance(bit, int)
        for one, other in ((a, b), (b, a))
        for bit in other
    )


def _contents(cells: Sequence[Cell], width: int) -> dict[int, list[Net]]:
    """The words that a memory is initialised with."""
    words: dict[int, list[Net]] = {}
    inits = [cell for cell in cells if cell["type"] == "$meminit_v2"]
    for cell in sorted(inits, key=lambda cell: number(cell, "PRIORITY")):
        pins = cell["connections"]
        first = int("".join(reversed(pins["ADDR"])) or "0", 2)
        for position, bit in enumerate(pins["DATA"]):
            if pins["EN"][position % width] == "1":
                words.setdefault(first + position // width, ["x"] * width)[position % width] = bit
    return words
