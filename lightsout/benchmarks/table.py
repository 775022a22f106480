"""The form of a benchmark's result, and what several benchmarks need."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


@dataclass(frozen=True)
class Table:
    title: str
    method: str
    columns: list[str]
    rows: list[list[object]]  # text and numbers


def public_data() -> Path:
    """The folder of public designs and boards. It need not exist."""
    return Path(os.environ.get("LIGHTSOUT_DATA", "../shared"))


def public_designs() -> dict[Path, str]:
    """Each public design's expected verdict. Empty without the public data."""
    truth = public_data().resolve() / "rtl" / "truth.json"
    entries = json.loads(truth.read_bytes()) if truth.exists() else []
    return {truth.with_name(entry["file"]): entry["verdict"] for entry in entries}


def correct_verilog() -> list[Path]:
    """The public Verilog and SystemVerilog designs that keep every rule."""
    correct = [path for path, verdict in public_designs().items() if verdict == "proven"]
    return [path for path in correct if path.suffix in (".sv", ".v")]


class Timed(NamedTuple):
    code: int
    seconds: float
    megabytes: int  # the peak of resident memory


def timed(arguments: list[str], folder: str) -> Timed:
    """Run a `lightsout` command as a process of its own."""
    start, argv = time.monotonic(), [sys.executable, "-m", "lightsout", *arguments]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(argv, cwd=folder, stdout=quiet, stderr=quiet) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    return Timed(child.returncode, round(time.monotonic() - start, 2), usage.ru_maxrss // 1024)
