"""The form of a benchmark's result, and what several benchmarks need."""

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
