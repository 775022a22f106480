"""One check: read the design, test that reading in a simulator, and search for a verdict."""

import contextlib
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from amaranth.back import rtlil
from amaranth.lib import wiring

from lightsout.checker import reference
from lightsout.checker.interface import interface
from lightsout.checker.report import Findings
from lightsout.checker.rtl import frontend, ports
from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.search import verdict
from lightsout.checker.search.dut_with_monitor import DutWithMonitor, monitor_netlist
from lightsout.checker.testbench import traffic
from lightsout.checker.testbench.cross_check import CrossCheck
from lightsout.checker.testbench.replay import CannotRun
from lightsout.design.export import lights
from lightsout.design.pins import to_rtlil
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain import ice40, process, yosys
from lightsout.toolchain.errors import OutOfTime, ToolError

_AREA_SECONDS = 20
_LONGEST_REPLAY = 100_000  # cycles of a counterexample


def check_files(sources: Sources, puzzle: Puzzle, timeout: float) -> Findings:
    """Check Verilog or VHDL. Raises `Mismatch` if a simulator reads it differently."""
    check = _Check(puzzle, timeout)
    findings = check.findings
    findings.sources = sources
    if design := check.read(lambda left: frontend.read_design(sources, interface(puzzle), left)):
        with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
            simulation = CrossCheck(design, sources, traffic.outputs_that_matter, Path(folder))
            try:
                with check.noting_why_not():
                    stimulus = traffic.traffic(design.netlist, puzzle)
                    findings.cross_check = simulation.compare(stimulus, check.left() * 0.75)
            except OutOfTime as endless:
                findings.outcome.log.append(f"{endless}: it may hold an endless loop.")
            else:
                check.start += simulation.setup_seconds
                check.search(design)
                check.replay_counterexample(simulation)
    return check.finish()


def check_component(
    component: wiring.Component, chosen: Mapping[str, str], puzzle: Puzzle, timeout: float
) -> Findings:
    """Check an Amaranth component. `chosen` names some of its ports."""
    text, check = _elaborate(component, puzzle, chosen), _Check(puzzle, timeout)
    check.findings.not_cross_checked = "it is Amaranth's own netlist, with no source to simulate"
    if design := check.read(
        lambda left: frontend.read_rtlil(text, interface(puzzle), chosen, left)
    ):
        check.search(design)
    return check.finish()


def _elaborate(component: wiring.Component, puzzle: Puzzle, chosen: Mapping[str, str]) -> str:
    """A component gets `clk` and `resetn` from its `sync` domain, unless it has such ports."""

    def has(name: str) -> bool:
        members = list(component.signature.members)
        return name in chosen or bool(ports.spellings(name, interface(puzzle)[name], members))

    name = type(component).__name__
    if has("clk"):
        return str(rtlil.convert(component, name, emit_src=False))
    return to_rtlil(component, name, resetn=not has("resetn"))


class _Check:
    """The steps of a check, which share one time limit and add to one `Findings`."""

    def __init__(self, puzzle: Puzzle, timeout: float) -> None:
        process.warm(yosys.PROGRAM)
        self.puzzle, self.timeout, self.start = puzzle, timeout, time.monotonic()
        self.findings = Findings(puzzle, verdict.SearchOutcome(list(puzzle.rules)))

    def left(self) -> float:
        """A little is kept back for starting, stopping and the report."""
        return max(0.01, self.start + self.timeout - min(2, self.timeout / 4) - time.monotonic())

    def read(self, reader: Callable[[float], Design]) -> Design | None:
        """The design, unless the time runs out first."""
        # The monitor is built meanwhile. For a huge board that can outlast the check: a daemon.
        monitor = threading.Thread(target=monitor_netlist, args=(self.puzzle, True), daemon=True)
        monitor.start()
        try:
            self.findings.design = reader(self.left())
        except OutOfTime:
            pass
        finally:
            monitor.join(self.left())
        if self.findings.design is None or monitor.is_alive():
            self.findings.outcome.log.append("The time ran out before the search began.")
            return None
        return self.findings.design

    def search(self, design: Design) -> None:
        self.findings.outcome = verdict.decide(
            DutWithMonitor(design.netlist, self.puzzle), self.left()
        )
        if self.findings.outcome.verdict == "proven":
            with contextlib.suppress(OutOfTime, ToolError):  # the proof stands without them
                self.findings.areas = _areas(design, self.puzzle, min(self.left(), _AREA_SECONDS))

    def replay_counterexample(self, simulation: CrossCheck) -> None:
        """The traffic may have missed the very construct that the failure comes of."""
        if (failure := self.findings.outcome.counterexample) and self.findings.cross_check:
            self.findings.cross_check = None
            self.findings.not_cross_checked = "the time ran out on the counterexample"
            stimulus = failure.trace.stimulus
            with contextlib.suppress(OutOfTime), self.noting_why_not():
                start = replace(stimulus, cycles=stimulus.cycles[:_LONGEST_REPLAY])
                self.findings.cross_check = simulation.compare(start, self.left() + 1)

    @contextlib.contextmanager
    def noting_why_not(self) -> Iterator[None]:
        """If no simulator can run, the verdict stands, and the report says so."""
        try:
            yield
        except CannotRun as reason:
            self.findings.not_cross_checked = str(reason)

    def finish(self) -> Findings:
        self.findings.seconds = time.monotonic() - self.start
        return self.findings


def _areas(design: Design, puzzle: Puzzle, seconds: float) -> dict[str, ice40.Area]:
    with ThreadPoolExecutor(1) as pool:
        yours = pool.submit(ice40.synthesise, design.synthesisable, "read_rtlil", seconds)
        ours = ice40.synthesise(lights.verilog(reference.core_for(puzzle)), seconds=seconds)
    return {"yours": ice40.area(yours.result()), "ours": ice40.area(ours)}
