"""Builds a design for an Amaranth platform with the YoWASP tools."""

import json
import re
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lightsout.toolchain import ecp5, nextpnr, process, yosys
from lightsout.toolchain.errors import OutOfTime, ToolError

_SECONDS = 7200  # for each tool; WebAssembly caps its memory at 4 GiB
_STEPS = ("Synthesising", "Placing and routing", "Packing")
# A line of the router's log, whose fourth column counts the connections that are left.
_ROUTING = re.compile(r"(?m)^Info: +\d+ \|[ \d]+\|[ \d]+\| +(\d+)\|")


@dataclass(frozen=True)
class Built:
    report: nextpnr.Report
    bitstream: Path


def build(platform: Any, top: Any, folder: Path, say: Callable[[str], None]) -> Built:
    """Run the platform's own flow in `folder`, which keeps the logs. `say` hears of progress."""
    dense = getattr(platform, "family", "") == "ecp5"
    options = {"script_after_read": yosys.HIDE_ELEMENTS}
    if dense:
        options["script_after_read"] += f"; {ecp5.ABC}"
        options["synth_opts"] = f"{ecp5.SYNTH_FLAGS} -nodsp"  # adders beat them on small constants
    say("Elaborating")
    plan = platform.prepare(top, "top", emit_src=False, **options)
    synthesise, route, pack = json.loads(plan.files["build_top.json"])["commands"]
    route += [*nextpnr.REPORT_FLAGS, "--seed", "1", *ecp5.PLACER.split() * dense]
    for argv in (synthesise, route, pack):
        name = f"yowasp-{argv[0]}"
        argv[0] = process.find(name, nextpnr.REMEDY)
        process.warm(name)

    shutil.rmtree(folder, ignore_errors=True)
    plan.extract(folder)
    for step, argv in zip(_STEPS, (synthesise, route, pack), strict=True):
        _run(argv, folder, step, say)
    return Built(nextpnr.read_report(folder), folder / ("top.bit" if dense else "top.bin"))


def _run(argv: list[str], folder: Path, step: str, say: Callable[[str], None]) -> None:
    name, start = Path(argv[0]).name, time.monotonic()
    log, routing = folder / f"{name}.log", folder / "top.tim"
    with (
        log.open("wb") as file,
        process.started(argv, cwd=folder, stdout=file, stderr=subprocess.STDOUT) as tool,
    ):
        while tool.poll() is None:
            if time.monotonic() - start > _SECONDS:
                raise OutOfTime(f"{name} was stopped after {_SECONDS} s")
            routes = step == _STEPS[1] and routing.exists()
            left = _ROUTING.findall(routing.read_text(errors="replace")) if routes else []
            say(f"Routing: {int(left[-1]):,} connections left" if left else step)
            time.sleep(0.25)
    if tool.returncode != 0:
        logs = [path for path in (log, folder / "top.rpt") if path.exists()]  # Yosys's own
        text = "\n".join(path.read_text(errors="replace") for path in logs)
        errors = re.findall(r"(?m)^ERROR: .*", text)
        cause = errors[0] if errors else f"exit code {tool.returncode}"
        raise ToolError(f"{name} failed: {cause} (the logs are in {folder})")
