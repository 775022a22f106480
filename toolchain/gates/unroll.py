"""Runs a netlist on symbols in place of bits, so that one run stands for all runs of its length.

This is called unrolling: each cycle adds a copy of the gates to one combinational circuit, whose
inputs are the symbols. z3 can then be asked about any wire of it.
"""

from collections.abc import Mapping

from lightsout.toolchain.gates.netlist import Builder, Cycle, Netlist, Wire, flat
from lightsout.toolchain.gates.stimulus import Stimulus

Given = Mapping[int, Wire | int]
"""Values for some nets: each is 0, 1, or a wire of the unrolled circuit."""

_NOTHING: Given = {}


class Unrolling:
    """A run from a state in which each flip-flop is a new symbol, unless it is in `start`."""

    def __init__(self, netlist: Netlist, start: Given = _NOTHING) -> None:
        self.netlist, self.builder = netlist, Builder()
        self.inputs: list[dict[str, list[Wire]]] = []  # of each cycle so far
        self.start = self._state = self._words(netlist.registers, start, "start")

    @property
    def state(self) -> list[Wire]:
        """Every flip-flop, as it is now."""
        return flat(self._state)

    def restart(self, start: Given) -> None:
        """Before the first cycle, give some flip-flops values that are made of others' symbols."""
        self.start = self._state = {
            name: [
                self._wire(start.get(net, old))
                for net, old in zip(word, self.start[name], strict=True)
            ]
            for name, word in self.netlist.registers.items()
        }

    def any_bits(self, count: int, name: str = "any") -> list[Wire]:
        """New symbols. A claim must hold for all their values."""
        taken = self.builder.netlist.inputs
        return self.builder.input(f"{name}.{len(taken)}" if name in taken else name, count)

    def step(self, given: Given = _NOTHING) -> Cycle:
        """One clock cycle. An input that is not given is a new symbol, and so may be anything.

        A gate that is given is a *cut point*: its own logic is ignored.
        """
        self.inputs.append(self._words(self.netlist.inputs, given, f"cycle{len(self.inputs)}"))
        cut = {net: self._wire(value) for net, value in given.items()}
        cycle = self.netlist.step(self._state, self.inputs[-1], self.builder.false, cut)
        self._state = cycle.state
        return cycle

    def stimulus(self, ones: set[int]) -> Stimulus:
        """The one run that results if exactly the symbols on the nets `ones` are 1."""
        netlist = self.builder.netlist
        symbols = {name: [-(net in ones) for net in word] for name, word in netlist.inputs.items()}
        nets = netlist.step({}, symbols, 0).nets

        def numbers(words: dict[str, list[Wire]]) -> dict[str, int]:
            return {
                name: sum((nets[wire.net] & 1) << bit for bit, wire in enumerate(word))
                for name, word in words.items()
            }

        return Stimulus(numbers(self.start), list(map(numbers, self.inputs)))

    def _words(self, nets: dict[str, list[int]], given: Given, when: str) -> dict[str, list[Wire]]:
        words = {}
        for name, word in nets.items():
            symbols = self.any_bits(len(word), f"{name}@{when}")
            pairs = zip(word, symbols, strict=True)
            words[name] = [self._wire(given.get(net, symbol)) for net, symbol in pairs]
        return words

    def _wire(self, value: Wire | int) -> Wire:
        return value if isinstance(value, Wire) else Wire(self.builder, value)
