"""Simulates a harness under a fixed script, where a trace is too long for a prover to find."""

from collections.abc import Mapping, Sequence

import numpy as np

from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import Simulator, to_lanes
from lightsout.toolchain.gates.stimulus import Stimulus

Script = Sequence[tuple[int, Mapping[str, int]]]
"""What follows the reset: inputs, each with the number of cycles for which they are held."""

_LONGEST_WAVEFORM = 1000  # cycles


def first_high(gates: Netlist, script: Script, port: str) -> list[int | None]:
    """For each bit of an output, the first cycle after the reset in which it is high."""
    simulator = Simulator(gates)
    simulator.run({}, cycles=1)  # `resetn` is low
    _, inputs = to_lanes(gates, Stimulus({}, [{"resetn": 1, **held} for _, held in script]))
    levels = [
        simulator.run({name: lanes[step] for name, lanes in inputs.items()}, count)[port] != 0
        for step, (count, _) in enumerate(script)
    ]
    return [int(high.argmax()) + 1 if high.any() else None for high in np.concatenate(levels).T]


def stimulus(script: Script, last_cycle: int) -> Stimulus | None:
    """The script up to a cycle, if that is short enough for a waveform."""
    if last_cycle >= _LONGEST_WAVEFORM:
        return None
    cycles = [{"resetn": 1, **held} for count, held in script for _ in range(count)]
    return Stimulus({}, [{}, *cycles[:last_cycle]])
