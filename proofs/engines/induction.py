"""Has SymbiYosys check the harness, and believes only what it reports by name."""

import functools
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib import resources
from pathlib import Path

from amaranth.lib import wiring

from lightsout.checker.search.dut_with_monitor import DutWithMonitor
from lightsout.design.export import netlists
from lightsout.design.lights.core import LightsOut
from lightsout.design.pins import to_rtlil
from lightsout.formal.lights.harness import harness
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.proofs.engines.results import Property, Result, Status
from lightsout.toolchain import symbiyosys
from lightsout.toolchain.errors import OutOfTime
from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.stimulus import Stimulus
from lightsout.toolchain.gates.waveform import write_vcd


class AnyBench(ABC):
    """A folder with a configuration from `sby/`, and the harness around a core."""

    prefix = "core."  # of the harness's names for what is in `netlist`

    def __init__(
        self, config: str, circuit: wiring.Component, folder: Path, seconds: float
    ) -> None:
        self.config, self.folder, self.seconds = folder / config, folder, seconds
        self.config.write_bytes((resources.files("lightsout.sby") / config).read_bytes())
        (folder / "harness.il").write_text(to_rtlil(circuit, "harness"), "utf-8")

    @property
    @abstractmethod
    def netlist(self) -> Netlist:
        """The core's gates."""

    @abstractmethod
    def replay(self, result: Result, stimulus: Stimulus) -> tuple[Result, bool]:
        """Run the gates, and write the result's waveform. Also says whether a rule was broken."""

    def prove(self, rules: Sequence[Property], invariants: Sequence[Property]) -> Iterator[Result]:
        """Induction proves all the properties together, or none of them."""
        outcome, results = self._run("prove", [*rules, *invariants], self.seconds)
        closed = outcome.verdict == "pass"
        for label, result in results.items():
            if result.status is Status.ERROR:
                yield result
            elif closed and outcome.verdicts[label] == "pass":
                yield replace(result, status=Status.PROVEN)
            elif label in outcome.traces and label.startswith("invariant"):
                yield self._with_trace(result, Status.FAILED, outcome.traces[label])[0]
            elif closed or label.startswith("invariant"):
                yield replace(result, detail="the induction does not close")
        if not closed:
            yield from self._hunt([rule for rule in rules if _label(rule) in outcome.verdicts])

    def cover(self, covers: Sequence[Property]) -> Iterator[Result]:
        """Find a trace for each cover."""
        outcome, results = self._run("cover", covers, self.seconds)
        for label, result in results.items():
            if label in outcome.traces and outcome.verdicts[label] == "pass":
                yield self._with_trace(result, Status.COVERED, outcome.traces[label])[0]
            elif result.status is Status.ERROR:
                yield result
            else:
                yield replace(result, detail=f"not reached in {self._depth('cover')} cycles")

    def _hunt(self, rules: Sequence[Property]) -> Iterator[Result]:
        """A failed induction may start from a state that cannot occur. Search from power-up."""
        try:
            outcome, results = self._run("hunt", rules, self.seconds / 3)
        except OutOfTime:
            detail = "the induction does not close, and the search for a trace ran out of time"
            for rule in rules:
                yield Result(rule.name, Status.UNDECIDED, detail=detail, log="prove.log")
            return
        for label, result in results.items():
            if result.status is Status.ERROR:
                yield result
            elif outcome.verdict == "pass":
                detail = f"holds for {self._depth('hunt')} cycles; the induction does not close"
                yield replace(result, status=Status.BOUNDED, detail=detail)
            elif label in outcome.traces:
                failed, replays = self._with_trace(result, Status.FAILED, outcome.traces[label])
                yield failed if replays else _error(result, "its counterexample does not replay")
            else:
                yield replace(result, detail="the search stopped at another rule's failure")

    def _run(
        self, task: str, properties: Sequence[Property], seconds: float
    ) -> tuple[symbiyosys.TaskOutcome, dict[str, Result]]:
        """The outcome, and each property as `undecided`, or as an `error` if it was not there."""
        start = time.monotonic()
        outcome = symbiyosys.run(self.config, task, seconds)
        (self.folder / f"{task}.log").write_text(outcome.log, "utf-8")
        results = {}
        for prop in properties:
            result = Result(
                prop.name, Status.UNDECIDED, time.monotonic() - start, log=f"{task}.log"
            )
            if _label(prop) not in outcome.verdicts:
                result = _error(result, "SymbiYosys never checked it: it was optimised away")
            results[_label(prop)] = result
        return outcome, results

    def _with_trace(self, result: Result, status: Status, witness: Stimulus) -> tuple[Result, bool]:
        # A register can have several names, and the witness may use another than the netlist.
        core = self.netlist
        values = {
            tuple(core.wires.get(name.removeprefix(self.prefix), ())): value
            for name, value in witness.power_up.items()
            if name.startswith(self.prefix)
        }
        power_up = {name: values.get(tuple(nets), 0) for name, nets in core.registers.items()}
        result = replace(result, status=status, waveform=f"{result.name}.vcd")
        return self.replay(result, Stimulus(power_up, witness.cycles))

    def _depth(self, task: str) -> str:
        return self.config.read_text().partition(f"{task}: depth ")[2].split()[0]


class Bench(AnyBench):
    """The bench for a Lights Out core."""

    def __init__(self, core: LightsOut, folder: Path, seconds: float) -> None:
        super().__init__("handshake.sby", harness(core), folder, seconds)
        self.core = core

    @property
    def netlist(self) -> Netlist:
        return self._watched.dut

    def replay(self, result: Result, stimulus: Stimulus) -> tuple[Result, bool]:
        trace = self._watched.replay(stimulus)
        write_vcd(self.folder / result.waveform, self.netlist, trace.stimulus)
        return replace(result, trace=trace), trace.rule is not None

    @functools.cached_property
    def _watched(self) -> DutWithMonitor:
        return DutWithMonitor(
            netlists.elaborated(self.core), Puzzle(self.core.rows, self.core.cols)
        )


def _label(prop: Property) -> str:
    """The name that `formal/harness.py` gives a property."""
    *_, kind, name = prop.name.split(".")
    return f"{kind if kind in ('invariant', 'cover') else 'rule'}_{name}"


def _error(result: Result, detail: str) -> Result:
    return replace(result, status=Status.ERROR, detail=detail)
