"""Simulates a netlist over 0, 1 and unknown.

Each net becomes two, one that says "surely 1" and one that says "surely 0" (the dual-rail
encoding). That is an ordinary netlist again, so the ordinary simulator runs it.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce

from lightsout.toolchain.gates.netlist import Builder, Netlist, Wire, flat
from lightsout.toolchain.gates.reader import X
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stimulus import Stimulus

_STORED = "$unknown is stored"


@dataclass(frozen=True)
class ThreeValuedRun:
    """Each cycle's outputs, in the digits 0, 1 and x, most significant first."""

    outputs: list[dict[str, str]]
    first_unknown_state: int  # the first cycle in which a register is unknown, or past the end


def compiled(netlist: Netlist) -> Simulator:
    """What `simulate` runs on, for a caller with several runs to make."""
    return Simulator(_dual_rail(netlist))


def simulate(
    netlist: Netlist, stimulus: Stimulus, simulator: Simulator | None = None
) -> ThreeValuedRun:
    """One run. Every `x` is unknown, and so is each register that the stimulus does not set."""
    widths = {name: len(word) for name, word in netlist.registers.items()}
    power_up = {
        name: value << widths[name] | ~value % 2 ** widths[name]
        for name, value in stimulus.power_up.items()
    }
    cycles = (simulator or compiled(netlist)).replay(Stimulus(power_up, stimulus.cycles))
    return ThreeValuedRun(
        [{n: _digits(ports[n], len(w)) for n, w in netlist.outputs.items()} for ports in cycles],
        next((time for time, ports in enumerate(cycles) if ports[_STORED]), len(cycles)),
    )


@dataclass(frozen=True)
class _Rails:
    one: Wire
    zero: Wire

    def __invert__(self) -> _Rails:
        return _Rails(self.zero, self.one)

    def __and__(self, other: _Rails) -> _Rails:
        return _Rails(self.one & other.one, self.zero | other.zero)

    def __or__(self, other: _Rails) -> _Rails:
        return ~(~self & ~other)

    def __xor__(self, other: _Rails) -> _Rails:
        return self & ~other | ~self & other

    def ite(self, high: _Rails, low: _Rails) -> _Rails:
        """The last term covers an unknown select between equal values."""
        return self & high | ~self & low | high & low


def _dual_rail(netlist: Netlist) -> Netlist:
    """Registers and outputs are twice as wide: the "surely 0" bits, then the "surely 1" bits."""
    builder = Builder()
    inputs = {X: [_Rails(builder.false, builder.false)] * len(netlist.inputs.get(X, []))}
    for name in netlist.inputs.keys() - {X}:
        inputs[name] = [_Rails(bit, ~bit) for bit in builder.input(name, len(netlist.inputs[name]))]
    state = {}
    for name, word in netlist.registers.items():
        both = builder.register(name, 2 * len(word))
        state[name] = list(map(_Rails, both[len(word) :], both))
    cycle = netlist.step(state, inputs, _Rails(builder.false, builder.true))
    for name, rails in _joined(cycle.state).items():
        builder.drive(name, rails)
    stored = reduce(operator.or_, (~(bit.one | bit.zero) for bit in flat(state)), builder.false)
    return builder.finish(_joined(cycle.outputs) | {_STORED: [stored]})


def _joined(words: Mapping[str, Sequence[_Rails]]) -> dict[str, list[Wire]]:
    return {name: [b.zero for b in word] + [b.one for b in word] for name, word in words.items()}


@lru_cache(4096)
def _digits(rails: int, width: int) -> str:
    bits = f"{rails:0{2 * width}b}"
    pairs = zip(bits[:width], bits[width:], strict=True)
    return "".join("x" if one == zero else one for one, zero in pairs)
