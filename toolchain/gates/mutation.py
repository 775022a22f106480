"""Every single fault that can be planted in a netlist."""

from collections import Counter
from dataclasses import dataclass, replace

from lightsout.toolchain.gates.netlist import Gate, Netlist, Op, flat

KINDS = ("stuck at 0", "stuck at 1", "inverted")


@dataclass(frozen=True)
class Fault:
    """A net goes wrong: for everything that reads it, or at one pin of the gate `reader`."""

    net: int
    kind: str
    reader: int | None = None

    def plant(self, netlist: Netlist) -> Netlist:
        """The faulty circuit. A new net follows the faulty one, so later nets move up by one."""
        wrong = {"stuck at 0": 0, "stuck at 1": 1, "inverted": self.net + 1}[self.kind]

        def moved(net: int) -> int:
            return net + (net > self.net)

        def read(net: int, reader: int | None = None) -> int:
            return wrong if net == self.net and self.reader in (None, reader) else moved(net)

        gates = [
            Gate(op, tuple(read(operand, net) for operand in operands))
            for net, (op, operands) in enumerate(netlist.gates)
        ]
        gates.insert(self.net + 1, Gate(Op.NOT, (self.net,)))
        return replace(
            netlist,
            gates=gates,
            **{
                field: {name: list(map(rename, word)) for name, word in words.items()}
                for field, words, rename in [
                    ("inputs", netlist.inputs, moved),
                    ("registers", netlist.registers, moved),
                    ("wires", netlist.wires, moved),
                    ("outputs", netlist.outputs, read),
                    ("next_state", netlist.next_state, read),
                ]
            },
        )

    def describe(self, netlist: Netlist) -> str:
        """The fault in words."""
        where = "" if self.reader is None else f" where {_name(netlist, self.reader)} reads it"
        return f"{_name(netlist, self.net)} {self.kind}{where}"


def faults(netlist: Netlist) -> list[Fault]:
    """Each kind of fault on each net that can reach an output, and on each branch of such a net."""
    live = sorted(netlist.cone(flat(netlist.outputs), through_registers=True) - {0, 1})
    pins = [(net, reader) for reader in live for net in netlist.gates[reader].operands if net > 1]
    readers = Counter([net for net, _ in pins] + flat(netlist.outputs) + flat(netlist.next_state))
    places = [(net, None) for net in live] + [pin for pin in pins if readers[pin[0]] > 1]
    return [Fault(net, kind, reader) for net, reader in places for kind in KINDS]


def _name(netlist: Netlist, net: int) -> str:
    named = [netlist.inputs, netlist.registers, netlist.outputs, netlist.wires]
    next_state = {f"the next {name}": word for name, word in netlist.next_state.items()}
    for words in [*named, next_state]:
        for name, word in words.items():
            if net in word:
                return f"{name}[{word.index(net)}]" if len(word) > 1 else name
    return f"{netlist.gates[net].op.name} gate {net}"
