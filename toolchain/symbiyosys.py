"""Runs one task of a SymbiYosys configuration, and reads what became of each property."""

import itertools
import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from lightsout.toolchain import process, smt, yosys
from lightsout.toolchain.errors import ToolError
from lightsout.toolchain.gates.stimulus import Stimulus

TaskVerdict = Literal["pass", "fail", "unknown"]

_VERDICTS: dict[int, TaskVerdict] = {0: "pass", 2: "fail", 4: "unknown"}
_TOOLS = {"--yosys": "yosys", "--smtbmc": "yosys_smtbmc", "--witness": "yosys_witness"}


@dataclass(frozen=True)
class TaskOutcome:
    """A property that was optimised away is in neither `verdicts` nor `traces`."""

    verdict: TaskVerdict
    verdicts: dict[str, TaskVerdict]
    traces: dict[str, Stimulus]  # from power-up
    open_steps: dict[str, Stimulus]  # where the induction step fails, from any state
    log: str


def run(config: Path, task: str, seconds: float) -> TaskOutcome:
    """Run a task in the configuration's folder. A property is named after its module."""
    folder = config.parent
    smt.check_z3()  # SymbiYosys reports a dead z3 only as a broken pipe
    tools = {flag: shlex.join(yosys.command(tool)) for flag, tool in _TOOLS.items()}
    argv = [*yosys.command("sby"), *itertools.chain(*tools.items()), "-f", config.name, task]
    code, log = process.run(argv, folder, seconds, env={"MAKEFLAGS": ""})  # not make's job slots
    for flag, command in tools.items():  # logs are published, and name no path of this machine
        log = log.replace(command, flag.removeprefix("--"))
    log = log.replace(f"{folder}/", "")
    work = folder / f"{config.stem}_{task}"
    report = work / f"{work.name}.xml"
    if code not in _VERDICTS or not report.exists():
        cause = next((line for line in log.splitlines() if "ERROR" in line), "no report")
        raise ToolError(f"SymbiYosys failed with exit code {code}: {cause}", log)

    outcome = TaskOutcome(_VERDICTS[code], {}, {}, {}, log)
    # The report passes a property that has become a constant, so see what z3 was given.
    model = (work / "model" / "design_smt2.smt2").read_text("utf-8")
    checked = re.findall(r"(?m)^\(define-fun .* Bool .* state\).* ; (_witness_\S+)$", model)
    for case in ElementTree.parse(report).iter("testcase"):
        named = re.fullmatch(r"_witness_\.check_flatten_(\w+?)__\d+", case.get("id", ""))
        if named and named[0] in checked:
            marks = {mark.tag for mark in case}
            outcome.verdicts[named[1]] = (
                "fail" if "failure" in marks else "unknown" if marks else "pass"
            )
            if trace := case.get("tracefile"):
                traces = outcome.open_steps if "induct" in trace else outcome.traces
                traces[named[1]] = _read_witness(work / trace)
    return outcome


def _read_witness(path: Path) -> Stimulus:
    """A Yosys witness file. Each step is a string of all the signals' bits, the first bit last."""
    witness = json.loads(path.read_bytes())
    stimulus = Stimulus({}, [])
    for number, step in enumerate(witness["steps"]):
        bits, inputs = step["bits"][::-1], dict[str, int]()
        for signal in witness["signals"]:
            if number == 0 or not signal["init_only"]:
                word, bits = bits[: signal["width"]], bits[signal["width"] :]
                name = ".".join(part.lstrip("\\") for part in signal["path"])
                value = sum(1 << signal["offset"] + n for n, bit in enumerate(word) if bit == "1")
                values = stimulus.power_up if signal["init_only"] else inputs
                values[name] = values.get(name, 0) | value
        stimulus.cycles.append(inputs)
    return stimulus
