"""Has SymbiYosys check a harness, and believes only what it reports by name.

Every trace that it finds is replayed on the harness's gates, which writes the waveform.
"""

import functools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

from lightsout.design.pins import to_rtlil
from lightsout.formal.harness import Harness
from lightsout.proofs.engines import scripted
from lightsout.proofs.engines.results import Property, Result, Status
from lightsout.toolchain import symbiyosys, yosys
from lightsout.toolchain.errors import OutOfTime
from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stimulus import Stimulus
from lightsout.toolchain.gates.waveform import write_vcd

_NOT_CLOSED = "the induction does not close"


@dataclass
class Induction:
    """A configuration from `sby/`, run on a harness in a job's folder."""

    config: str
    harness: Harness
    folder: Path
    seconds: float
    # Makes `Result.trace` of a power-up state, each cycle's ports, and the rule that is broken.
    as_trace: Callable[[dict[str, int], list[dict[str, int]], str | None], Any] = lambda *_: None
    # Where traces are too long to search for, they are looked for in this simulated run.
    script: scripted.Script = ()

    def __post_init__(self) -> None:
        self._config = (resources.files("lightsout.sby") / self.config).read_text("utf-8")
        self._rtlil = to_rtlil(self.harness, "harness")
        (self.folder / self.config).write_text(self._config, "utf-8")
        (self.folder / "harness.il").write_text(self._rtlil, "utf-8")

    def prove(self, properties: Sequence[Property]) -> Iterator[Result]:
        """Induction proves the rules and the invariants together, or none of them."""
        outcome, results = self._run("prove", properties, self.seconds)
        closed = outcome.verdict == "pass"
        for label, result in results.items():
            if result.status is Status.ERROR:
                yield result
            elif closed and outcome.verdicts[label] == "pass":
                yield replace(result, status=Status.PROVEN)
            elif label in outcome.traces and label.startswith("invariant"):
                yield self._replayed(result, Status.FAILED, outcome.traces[label])[0]
            elif closed or label.startswith("invariant"):
                yield replace(result, detail=_NOT_CLOSED)
        if not closed:
            checked = [prop for prop in properties if _label(prop) in outcome.verdicts]
            yield from self._hunt([prop for prop in checked if _label(prop).startswith("rule")])

    def cover(self, covers: Sequence[Property]) -> Iterator[Result]:
        """Find a trace for each cover."""
        if self.script:
            yield from self._simulate("covered", covers, Status.COVERED, "the script misses it")
            return
        outcome, results = self._run("cover", covers, self.seconds)
        for label, result in results.items():
            if label in outcome.traces and outcome.verdicts[label] == "pass":
                yield self._replayed(result, Status.COVERED, outcome.traces[label])[0]
            elif result.status is Status.ERROR:
                yield result
            else:
                yield replace(result, detail=f"not reached in {self._depth('cover')} cycles")

    def _hunt(self, rules: Sequence[Property]) -> Iterator[Result]:
        """A failed induction may start from a state that cannot occur. Search from power-up."""
        if self.script:
            missed = f"{_NOT_CLOSED}, and the script does not break it"
            yield from self._simulate("broken", rules, Status.FAILED, missed)
            return
        try:
            outcome, results = self._run("hunt", rules, self.seconds / 3)
        except OutOfTime:
            detail = f"{_NOT_CLOSED}, and the search for a trace ran out of time"
            for prop in rules:
                yield Result(prop.name, Status.UNDECIDED, detail=detail, log="prove.log")
            return
        for label, result in results.items():
            if result.status is Status.ERROR:
                yield result
            elif outcome.verdict == "pass":
                detail = f"holds for {self._depth('hunt')} cycles; {_NOT_CLOSED}"
                yield replace(result, status=Status.BOUNDED, detail=detail)
            elif label in outcome.traces:
                failed, rule = self._replayed(result, Status.FAILED, outcome.traces[label])
                yield failed if rule else _error(result, "its counterexample does not replay")
            else:
                yield replace(result, detail="the search stopped at another rule's failure")

    def _run(
        self, task: str, properties: Sequence[Property], seconds: float
    ) -> tuple[symbiyosys.TaskOutcome, dict[str, Result]]:
        """The outcome, and each property as `undecided`, or as an `error` if it was not there."""
        start, log = time.monotonic(), f"{task}.log"
        outcome = symbiyosys.run(self.folder / self.config, task, seconds)
        (self.folder / log).write_text(outcome.log, "utf-8")
        results = {}
        for prop in properties:
            result = Result(prop.name, Status.UNDECIDED, time.monotonic() - start, log=log)
            if _label(prop) not in outcome.verdicts:
                result = _error(result, "SymbiYosys never checked it: it was optimised away")
            results[_label(prop)] = result
        return outcome, results

    def _simulate(
        self, port: str, properties: Sequence[Property], status: Status, missed: str
    ) -> Iterator[Result]:
        """Find where the script first raises each property's bit of `broken` or `covered`."""
        names = getattr(self.harness.monitor, port)
        first = dict(zip(names, scripted.first_high(self._gates, self.script, port), strict=True))
        for prop in properties:
            if (cycle := first[prop.name.rpartition(".")[2]]) is None:
                yield Result(prop.name, Status.UNDECIDED, detail=missed)
                continue
            result = Result(prop.name, status, detail=f"in cycle {cycle:,}")
            stimulus = scripted.stimulus(self.script, cycle)
            yield self._replayed(result, status, stimulus)[0] if stimulus else result

    def _replayed(self, result: Result, status: Status, run: Stimulus) -> tuple[Result, str | None]:
        """The result with its trace and waveform, and the rule that the trace ends by breaking."""
        gates, rules = self._gates, list(self.harness.monitor.broken)
        # A register can have several names, and SymbiYosys may use another than the netlist.
        values = {tuple(gates.wires.get(name, ())): value for name, value in run.power_up.items()}
        power_up = {name: values.get(tuple(nets), 0) for name, nets in gates.registers.items()}
        stimulus, waveform = Stimulus(power_up, run.cycles), f"{result.name}.vcd"
        write_vcd(self.folder / waveform, gates, stimulus, "harness")
        cycles = Simulator(gates).replay(stimulus)
        rule = next((name for n, name in enumerate(rules) if cycles[-1]["broken"] >> n & 1), None)
        trace = self.as_trace(power_up, cycles, rule)
        return replace(result, status=status, waveform=waveform, trace=trace), rule

    @functools.cached_property
    def _gates(self) -> Netlist:
        return yosys.gates_of_rtlil(self._rtlil)

    def _depth(self, task: str) -> str:
        return self._config.partition(f"{task}: depth ")[2].split()[0]


def _label(prop: Property) -> str:
    """The name that `formal/harness.py` gives a property."""
    *_, kind, name = prop.name.split(".")
    return f"{kind if kind in ('invariant', 'cover') else 'rule'}_{name}"


def _error(result: Result, detail: str) -> Result:
    return replace(result, status=Status.ERROR, detail=detail)
