"""Writes what shows a failure: a waveform and a testbench."""

import re
from pathlib import Path

from lightsout.checker.report import Findings
from lightsout.checker.rtl.frontend import Design
from lightsout.checker.testbench.verilog import failure as verilog_failure
from lightsout.checker.testbench.vhdl import failure as vhdl_failure
from lightsout.toolchain.gates.waveform import write_vcd


def folder(output: Path, design: Design | None) -> Path:
    """The folder for a design's files, named after its top module, without an earlier verdict."""
    path = output / re.sub(r"[^\w-]", "_", design.top if design else "unread", flags=re.ASCII)[:80]
    path.mkdir(parents=True, exist_ok=True)
    for stale in ("index.html", "failure.vcd", "failure.svg"):
        (path / stale).unlink(missing_ok=True)
    return path


def write(findings: Findings, folder: Path) -> None:
    """Write the files, if there is a failure, and note their paths in `findings`."""
    design, failure = findings.design, findings.outcome.counterexample
    if design and failure:
        findings.files["waveform"] = path = folder / "failure.vcd"
        write_vcd(path, design.netlist, failure.trace.stimulus, design.top, design.names["clk"])
        if findings.sources:
            writer = vhdl_failure if design.language == "vhdl" else verilog_failure
            findings.files["testbench"], findings.rerun = writer.write(
                design, findings.sources, failure.trace, failure.power_up, folder
            )
