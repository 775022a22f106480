"""Writes a check's files: its page, and for a failure a waveform and a testbench."""

import re
from pathlib import Path

from lightsout.checker.report import Findings
from lightsout.checker.rtl.frontend import Sources
from lightsout.checker.testbench import verilog, vhdl
from lightsout.dashboard import diagrams, pages
from lightsout.toolchain.gates.waveform import write_vcd


def write(findings: Findings, sources: Sources | None, output: Path) -> None:
    """Write them into a folder named after the top module, and note their paths in `findings`."""
    design, failure, diagram = findings.design, findings.outcome.counterexample, ""
    folder = (
        output / re.sub(r"[^\w-]", "_", design.top if design else "unread", flags=re.ASCII)[:80]
    )
    folder.mkdir(parents=True, exist_ok=True)
    for stale in ("failure.vcd", "failure.svg"):
        (folder / stale).unlink(missing_ok=True)

    if design and failure:
        trace, diagram = failure.trace, "failure.svg"
        (folder / diagram).write_text(diagrams.timing_diagram(trace), "utf-8")
        findings.files["waveform"] = path = folder / "failure.vcd"
        write_vcd(path, design.netlist, trace.stimulus, design.top, design.names["clk"])
        if sources:
            writer = vhdl if design.language == "vhdl" else verilog
            testbench, findings.rerun = writer.write(
                design, sources, trace, failure.power_up, folder
            )
            findings.files["testbench"] = testbench
    page = pages.render("check.html.j2", findings=findings, diagram=diagram)
    findings.files["dashboard"] = folder / "index.html"
    findings.files["dashboard"].write_text(page, "utf-8")
