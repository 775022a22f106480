"""Induction on a harness whose output `broken` tells when its monitor sees a rule broken."""

import functools
from collections.abc import Mapping
from typing import Any

from lightsout.proofs.engines import induction
from lightsout.proofs.engines.results import Property, Result, source_of
from lightsout.toolchain import yosys
from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stimulus import Stimulus
from lightsout.toolchain.gates.waveform import write_vcd


class Bench(induction.AnyBench):
    """Traces are replayed on the gates of the whole harness."""

    prefix = ""

    @functools.cached_property
    def netlist(self) -> Netlist:
        return yosys.gates_of_rtlil((self.folder / "harness.il").read_text("utf-8"))

    def replay(self, result: Result, stimulus: Stimulus) -> tuple[Result, bool]:
        write_vcd(self.folder / result.waveform, self.netlist, stimulus, "harness")
        return result, any(cycle["broken"] for cycle in Simulator(self.netlist).replay(stimulus))


def properties(
    prefix: str, claims: Mapping[str, str], stated_in: Any, engine: str = "SymbiYosys, induction"
) -> list[Property]:
    """A property for each claim, whose name stands in quotes in a function or class."""
    return [
        Property(f"{prefix}.{name}", words, engine, source_of(stated_in, f'"{name}"'))
        for name, words in claims.items()
    ]
