"""Builds a Verilator simulation in about a second.

Most of Verilator's usual build goes to optimising, and to compiling its own runtime. Here nothing
is optimised, and the runtime and its headers are compiled once, into the cache.
"""

import fcntl
import functools
import hashlib
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from lightsout.toolchain import process
from lightsout.toolchain.errors import ToolError

PROGRAM = "verilator"
SIMULATION = "./simulation"

_RUNTIME = ("verilated.cpp", "verilated_timing.cpp", "verilated_threads.cpp")
_HEADERS = ("verilated.h", "verilated_timing.h")


def build(arguments: Sequence[str], folder: Path, seconds: float) -> None:
    """Turn a testbench in `folder` into the program `SIMULATION` there."""
    deadline, (compiler, cache) = time.monotonic() + seconds, runtime()
    translate = [process.find(PROGRAM), "--cc", "--exe", "--main", "--timing", "-O0", *arguments]
    _run(translate, folder, seconds)
    _include(folder / "all.cpp", [f"obj_dir/{path.name}" for path in folder.glob("obj_dir/*.cpp")])
    parts = ["-include", str(cache / "headers.h"), "all.cpp", str(cache / "runtime.o")]
    _run([*compiler, *parts, "-o", SIMULATION], folder, deadline - time.monotonic())


@functools.cache
def runtime() -> tuple[list[str], Path]:
    """The compiler's command, and the folder with the runtime, which is built if it is missing."""
    verilator = process.find(PROGRAM, "install it with `apt install verilator`")
    root = Path(_run([verilator, "--getenv", "VERILATOR_ROOT"], Path(), 60).strip())
    compiler = [process.find("c++", "install it with `apt install g++`")]
    compiler += ["-std=c++20", "-O0", "-w", "-pthread", "-DVL_TIME_CONTEXT"]
    compiler += [f"-I{root / 'include'}", f"-I{root / 'include/vltstd'}"]
    version = (root / "include/verilated_config.h").read_text("utf-8")
    key = repr([compiler, version, _run([compiler[0], "--version"], Path(), 60)])
    cache = process.cache_folder() / f"verilator-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    cache.mkdir(exist_ok=True)
    with (cache / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (cache / "runtime.o").exists():
            print("Compiling Verilator's runtime. This takes ten seconds, once.", file=sys.stderr)
            _include(cache / "headers.h", _HEADERS)
            _include(cache / "runtime.cpp", _RUNTIME)
            _run([*compiler, "-x", "c++-header", "headers.h", "-o", "headers.h.gch"], cache, 600)
            _run([*compiler, "-c", "runtime.cpp", "-o", "unfinished.o"], cache, 600)
            (cache / "unfinished.o").replace(cache / "runtime.o")
    return compiler, cache


def _include(path: Path, names: Sequence[str]) -> None:
    path.write_text("".join(f'#include "{name}"\n' for name in names), "utf-8")


def _run(argv: Sequence[str], folder: Path, seconds: float) -> str:
    code, log = process.run_capped(argv, folder, seconds)
    if code != 0:
        raise ToolError(f"{Path(argv[0]).name} failed with exit code {code}", log)
    return log
