"""Prove or refute a Lights Out solver in Verilog, SystemVerilog or VHDL, from its ports alone."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lightsout import terminal
from lightsout.checking import check
from lightsout.commands import options
from lightsout.files import BUILD
from lightsout.toolchain import process


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="the design; - for standard input")
    add("--top", metavar="NAME", help="the top module, if there are several candidates")
    several: dict[str, Any] = {"action": "append", "default": []}
    add("--port", **several, type=_port, metavar="OURS=THEIRS", help="match a port by name")
    add("-I", **several, dest="include_dirs", metavar="DIR", help="a folder of included files")
    add("-D", **several, dest="defines", metavar="NAME[=VALUE]", help="define a macro")
    add("-o", "--output", metavar="DIR", help="the folder for the results (default: build/check)")
    options.add_core(parser)
    options.add_timeout(parser, 60, "give up after this long (default: 60)")
    options.add_json(parser, "the verdict")


def run(arguments: argparse.Namespace) -> int:
    with terminal.progress("Checking"):
        report = check(
            arguments.files,
            **asdict(options.puzzle(arguments)),
            top=arguments.top,
            ports=dict(arguments.port),
            include_dirs=arguments.include_dirs,
            defines=arguments.defines,
            timeout=arguments.timeout,
            output=arguments.output or _default_output(arguments.files),
        )
    if arguments.json:
        print(json.dumps(report.as_json()))
    else:
        terminal.say(str(report))
    return {"proven": 0, "failed": 1, "undecided": 3}[report.verdict]


def _port(text: str) -> tuple[str, str]:
    ours, _, theirs = text.partition("=")
    if not (ours and theirs):
        raise argparse.ArgumentTypeError(f"{text!r} is not OURS=THEIRS, such as valid=row_strobe")
    return ours, theirs


def _default_output(files: list[str]) -> Path:
    """Nothing is written beside the user's files, not even a `build` folder."""
    if any(file != "-" and Path(file).parent.resolve() == Path.cwd() for file in files):
        return process.cache_folder() / "check"
    return BUILD / "check"
