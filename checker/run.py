"""One check, from source to report."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from amaranth.back import rtlil
from amaranth.lib import wiring

from lightsout.checker import evidence
from lightsout.checker.interface import interface
from lightsout.checker.report import Findings, Report
from lightsout.checker.rtl import frontend, ports
from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.search import verdict
from lightsout.checker.search.dut_with_monitor import Watched, monitor_netlist
from lightsout.design.export import netlists
from lightsout.design.pins import to_rtlil
from lightsout.formal import contract
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain import ice40, process, yosys
from lightsout.toolchain.errors import OutOfTime, Refused, ToolError

_AREA_SECONDS = 20

File = str | os.PathLike[str]


def check(
    design: wiring.Component | File | Sequence[File],
    *,
    rows: int = 5,
    cols: int = 5,
    states: int = 2,
    fewest: bool = False,
    top: str | None = None,
    ports: Mapping[str, str] | None = None,
    include_dirs: Sequence[File] = (),
    defines: Sequence[str] = (),
    timeout: float = 60,
    output: File | None = None,
) -> Report:
    """Prove or refute a solver: an Amaranth component, or Verilog or VHDL files.

    The keywords are the options of `lightsout check`. Files are written only if `output` names a
    folder for them. Raises `Refused` if the design cannot be checked.
    """
    if not timeout > 0:
        raise Refused(f"timeout must be above 0 seconds, not {timeout!r}")
    puzzle, sources = netlists.check_puzzle(Puzzle(rows, cols, states, fewest)), None
    if isinstance(design, wiring.Component):
        text = _elaborate(design, puzzle, ports or {})

        def read(seconds: float) -> Design:
            return frontend.read_rtlil(text, interface(puzzle), ports or {}, seconds)
    else:
        files = [design] if isinstance(design, str | os.PathLike) else design
        paths, folders = list(map(Path, files)), list(map(Path, include_dirs))
        sources = given = Sources(paths, top, folders, defines, ports or {})

        def read(seconds: float) -> Design:
            return frontend.read_design(given, interface(puzzle), seconds)

    findings = _examine(read, puzzle, timeout)
    if output is not None:
        evidence.write(findings, sources, Path(output))
    return Report(findings)


def _elaborate(component: wiring.Component, puzzle: Puzzle, chosen: Mapping[str, str]) -> str:
    """A component gets `clk` and `resetn` from its `sync` domain, unless it has such ports."""

    def has(name: str) -> bool:
        members = list(component.signature.members)
        return name in chosen or bool(ports.spellings(name, interface(puzzle)[name], members))

    name = type(component).__name__
    if has("clk"):
        return str(rtlil.convert(component, name, emit_src=False))
    return to_rtlil(component, name, resetn=not has("resetn"))


def _examine(read: Callable[[float], Design], puzzle: Puzzle, timeout: float) -> Findings:
    process.warm(yosys.PROGRAM)
    start = time.monotonic()

    def left() -> float:
        """A little is kept back for starting, stopping and the report."""
        return max(0.01, start + timeout - min(2, timeout / 4) - time.monotonic())

    findings = Findings(puzzle, verdict.Outcome(list(contract.rules(puzzle))))
    # The monitor is built meanwhile. For a huge board that can outlast the check, hence a daemon.
    monitor = threading.Thread(target=monitor_netlist, args=(puzzle, True), daemon=True)
    monitor.start()
    try:
        findings.design = read(left())
    except OutOfTime:
        pass
    finally:
        monitor.join(left())
    if findings.design is None or monitor.is_alive():
        findings.outcome.log.append("The time ran out before the search began.")
    else:
        findings.outcome = verdict.decide(Watched(findings.design.netlist, puzzle), left())
        if findings.outcome.verdict == "proven":
            with contextlib.suppress(OutOfTime, ToolError):  # the proof stands without them
                findings.areas = _areas(findings.design, puzzle, min(left(), _AREA_SECONDS))
    findings.seconds = time.monotonic() - start
    return findings


def _areas(design: Design, puzzle: Puzzle, seconds: float) -> dict[str, ice40.Area]:
    with ThreadPoolExecutor(1) as pool:
        yours = pool.submit(ice40.synthesise, design.synthesisable, "read_rtlil", seconds)
        ours = ice40.synthesise(netlists.verilog(netlists.core_for(puzzle)), seconds=seconds)
    return {"yours": ice40.area(yours.result()), "ours": ice40.area(ours)}
