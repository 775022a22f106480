"""Induction for a harness whose traces are too long to search for, and are simulated instead."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from amaranth.lib import wiring

from lightsout.proofs.engines import monitored
from lightsout.proofs.engines.results import Property, Result, Status
from lightsout.toolchain.gates.simulator import Simulator, to_lanes
from lightsout.toolchain.gates.stimulus import Stimulus

Script = Sequence[tuple[int, Mapping[str, int]]]
"""What follows the reset: inputs, each with the number of cycles for which they are held."""

_LONGEST_DRAWN = 1000  # cycles


class Bench(monitored.Bench):
    """The harness has a bit in `broken` for each rule, and one in `covered` for each cover."""

    def __init__(
        self, config: str, circuit: wiring.Component, script: Script, folder: Path, seconds: float
    ) -> None:
        super().__init__(config, circuit, folder, seconds)
        self.script = [(1, {}), *((count, {"resetn": 1, **inputs}) for count, inputs in script)]

    def prove(self, rules: Sequence[Property], invariants: Sequence[Property]) -> Iterator[Result]:
        self._rules = list(rules)
        return super().prove(rules, invariants)

    def cover(self, covers: Sequence[Property]) -> Iterator[Result]:
        return self._find("covered", covers, Status.COVERED, "the script does not reach it")

    def _hunt(self, rules: Sequence[Property]) -> Iterator[Result]:
        missed = "the induction does not close, and the script does not break it"
        found = self._find("broken", self._rules, Status.FAILED, missed)
        return (result for result in found if result.name in {rule.name for rule in rules})

    def _find(
        self, port: str, properties: Sequence[Property], status: Status, missed: str
    ) -> Iterator[Result]:
        """The first cycle after the reset in which each property's bit of a port is high."""
        simulator = Simulator(self.netlist)
        _, inputs = to_lanes(self.netlist, Stimulus({}, [dict(each) for _, each in self.script]))
        levels = [
            simulator.run({name: lanes[step] for name, lanes in inputs.items()}, count)[port] != 0
            for step, (count, _) in enumerate(self.script)
        ]
        for prop, high in zip(properties, np.concatenate(levels)[1:].T, strict=True):
            if not high.any():
                yield Result(prop.name, Status.UNDECIDED, detail=missed)
                continue
            cycle = int(high.argmax()) + 1
            drawn = f"{prop.name}.vcd" if cycle < _LONGEST_DRAWN else ""
            result = Result(prop.name, status, detail=f"in cycle {cycle:,}", waveform=drawn)
            if drawn:
                cycles = [dict(e) for count, e in self.script for _ in range(min(count, cycle))]
                self.replay(result, Stimulus({}, cycles[: cycle + 1]))
            yield result
