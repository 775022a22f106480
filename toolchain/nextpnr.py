"""Runs nextpnr, and reads its report."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lightsout.toolchain import process
from lightsout.toolchain.errors import ToolError


@dataclass(frozen=True)
class Report:
    used: dict[str, int]  # by the kind of cell
    mhz: float  # after routing


def run(program: str, flags: Sequence[str], cells: str, seconds: float) -> Report:
    """Place and route a design that is given as Yosys JSON."""
    argv = [process.find(program, 'install the `fpga` extra: pip install ".[fpga]"'), *flags]
    argv += ["--json", "in.json", "--report", "out.json", "--timing-allow-fail"]
    process.warm(program)
    with tempfile.TemporaryDirectory(prefix="lightsout-") as name:
        folder = Path(name)
        (folder / "in.json").write_text(cells, encoding="utf-8")
        code, log = process.run(argv, folder, seconds)
        if code != 0:
            raise ToolError(f"nextpnr failed with exit code {code}", log)
        report = json.loads((folder / "out.json").read_bytes())
    used = {kind: entry["used"] for kind, entry in report["utilization"].items()}
    return Report(used, round(min(clock["achieved"] for clock in report["fmax"].values()), 1))
