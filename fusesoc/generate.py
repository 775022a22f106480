"""FuseSoC's generator: turns its parameters into an export, and describes the result as a core.

It runs the `lightsout` command and imports nothing from it, as the two may have different Pythons.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

COMMANDS = {"lights_out": ["export"], "sudoku": ["sudoku", "export"]}
SHARED = {"name": str, "bus": str, "reset": str}
PARAMETERS = {
    "lights_out": {"rows": int, "cols": int, "states": int, "fewest": bool, **SHARED},
    "sudoku": {"box": int, "enumerate": bool, **SHARED},
}
KINDS = {int: "a whole number", bool: "true or false", str: "text"}


def refuse(message: str) -> NoReturn:
    sys.exit(f"lightsout generator: {message}")


def arguments(parameters: dict[str, object]) -> list[str]:
    puzzle = str(parameters.pop("puzzle", "lights_out"))
    if puzzle not in COMMANDS:
        refuse(f"puzzle must be {' or '.join(COMMANDS)}, not {puzzle!r}")
    words, known = list(COMMANDS[puzzle]), PARAMETERS[puzzle]
    for name, value in parameters.items():
        if name not in known:
            refuse(f"{puzzle} has no parameter {name!r}; it has {', '.join(known)}")
        if type(value) is not known[name]:
            refuse(f"{name} must be {KINDS[known[name]]}, not {value!r}")
        if value is True:
            words.append(f"--{name}")
        elif value is not False:
            words.append(f"--{name}={value}")  # as one word, so no value is taken for an option
    return words


def export(words: list[str]) -> str:
    folders = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if not (program := shutil.which("lightsout", path=folders)):
        refuse(f"`lightsout` is not on the path: pip install {Path(__file__).parents[1]}")
    done = subprocess.run([program, *words], capture_output=True, encoding="utf-8")
    if done.returncode:
        # The usage is about a command line that the user never wrote.
        refuse(
            re.sub(r"(?s)^usage: .*?: error: (argument --)?|^lightsout: ", "", done.stderr).strip()
        )
    sys.stderr.write(done.stderr)
    return done.stdout


def main(request_file: str) -> None:
    try:
        import yaml
    except ImportError:
        refuse(f"{sys.executable} cannot read FuseSoC's request: pip install pyyaml")
    request = yaml.safe_load(Path(request_file).read_bytes())
    verilog = export(arguments(request["parameters"] or {}))
    [module] = re.findall(r"(?m)^module (\w+)", verilog)
    Path(f"{module}.v").write_text(verilog, "utf-8")
    core = {
        "name": request["vlnv"],
        "filesets": {"rtl": {"files": [f"{module}.v"], "file_type": "verilogSource"}},
        "targets": {"default": {"filesets": ["rtl"]}},
    }
    Path(f"{module}.core").write_text(f"CAPI=2:\n{yaml.safe_dump(core)}", "utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
