"""Questions to z3 about a bounded run of a solver and its monitor."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from lightsout.checker.search.dut_with_monitor import MONITOR, DutWithMonitor
from lightsout.formal.logic import some
from lightsout.proofs.lights.symbolic_run import Unrolling
from lightsout.toolchain import smt
from lightsout.toolchain.gates.netlist import Wire
from lightsout.toolchain.gates.stimulus import Stimulus


class Question:
    """A run in which the given input nets and registers are fixed, and all else is free."""

    def __init__(
        self,
        circuit: DutWithMonitor,
        inputs: Sequence[Mapping[int, int]],
        power_up: Mapping[str, int] | None = None,
    ) -> None:
        netlist = circuit.netlist
        # The first reset clears the monitor, so its own power-up state is no part of the question.
        cleared = {name: 0 for name in netlist.registers if name.startswith(MONITOR)}
        self._run = run = Unrolling(netlist, cleared | dict(power_up or {}))

        def wire(bit: int | None) -> Wire:
            return run.any_bits(1)[0] if bit is None else run.builder.constant(bit, 1)[0]

        self.outputs = [
            run.step(
                {name: [wire(given.get(n)) for n in nets] for name, nets in netlist.inputs.items()}
            )
            for given in inputs
        ]
        self.broken = some(wire for outputs in self.outputs for wire in outputs["broken"])

    def example(self, goal: Wire, seconds: float) -> Stimulus | None:
        """A run on which `goal` is 1, or None if there is none."""
        if goal.net < 2:
            return self._run.stimulus(set()) if goal.net else None
        with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
            ones = smt.satisfy(goal, Path(folder, "run.smt2"), seconds)
        return None if ones is None else self._run.stimulus(ones)
