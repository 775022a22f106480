"""`lightsout.check`: the checker as one Python call, with its page."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from amaranth.lib import wiring

from lightsout.checker import evidence, reference, run
from lightsout.checker.report import Findings, Report
from lightsout.checker.rtl.sources import Sources
from lightsout.checker.testbench import mismatch
from lightsout.checker.testbench.cross_check import Mismatch
from lightsout.dashboard import diagrams, pages
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain.errors import Refused

File = str | os.PathLike[str]
T = TypeVar("T", str, File)


def check(
    design: wiring.Component | File | Iterable[File],
    *,
    rows: int = 5,
    cols: int = 5,
    states: int = 2,
    fewest: bool = False,
    top: str | None = None,
    ports: Mapping[str, str] | None = None,
    include_dirs: File | Iterable[File] = (),
    defines: str | Iterable[str] = (),
    timeout: float = 60,
    output: File | None = None,
) -> Report:
    """Prove or refute a solver: an Amaranth component, or Verilog or VHDL files.

    The keywords are the options of `lightsout check`. Files are written only if `output` names a
    folder for them. Raises `Refused` if the design cannot be checked.
    """
    if not timeout > 0:
        raise Refused(f"timeout must be above 0 seconds, not {timeout!r}")
    puzzle = reference.check_puzzle(Puzzle(rows, cols, states, fewest))
    if isinstance(design, wiring.Component):
        findings = run.check_component(design, ports or {}, puzzle, timeout)
    else:
        files, folders = (list(map(Path, _listed(paths))) for paths in (design, include_dirs))
        sources = Sources(files, top, folders, _listed(defines), ports or {})
        try:
            findings = run.check_files(sources, puzzle, timeout)
        except Mismatch as found:
            folder = None if output is None else evidence.folder(Path(output), found.design)
            raise Refused(mismatch.explain(found, folder)) from None
    if output is not None:
        folder = evidence.folder(Path(output), findings.design)
        evidence.write(findings, folder)
        _write_page(findings, folder)
    return Report(findings)


def _listed(items: T | Iterable[T]) -> list[T]:
    """A lone string is one item, not a list of letters."""
    return [items] if isinstance(items, str | os.PathLike) else list(items)


def _write_page(findings: Findings, folder: Path) -> None:
    diagram = ""
    if failure := findings.outcome.counterexample:
        diagram = "failure.svg"
        (folder / diagram).write_text(diagrams.timing_diagram(failure.trace), "utf-8")
    page = pages.render("check.html.j2", findings=findings, diagram=diagram)
    findings.files["dashboard"] = folder / "index.html"
    findings.files["dashboard"].write_text(page, "utf-8")
