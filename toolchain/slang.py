"""Elaborates SystemVerilog with Yosys's slang front end, and optimises nothing."""

import re
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from lightsout.toolchain import process, yosys
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.ports import Port, spellings
from lightsout.toolchain.sources import IDENTIFIER, Copies, shown

MAX_LOOP_STEPS = 100_000

_READ = (
    "read_slang -j 1 --no-proc --single-unit --ignore-assertions --ignore-timing "
    f"--unroll-limit {MAX_LOOP_STEPS} --timescale 1ns/1ps --allow-use-before-declare "
    "--relax-enum-conversions --allow-dup-initial-drivers --allow-merging-ansi-ports"
)
_OLD_KEYWORDS = "--map-keyword-version 1364-2005+*.v"
_NAME = rf"{IDENTIFIER}|\\\S+"
_MODULE = re.compile(
    rf"\b(?:macro)?module\s+(?:automatic\s+|static\s+)?({_NAME})(.*?)(?:\bendmodule\b|\Z)", re.S
)
_ERROR = re.compile(r"^(?:(\S+):(\d+):(\d+): )?(?:fatal )?error: (.*)", re.M)


def find_top(copies: Copies, wanted: str | None, interface: Mapping[str, Port]) -> str | None:
    """The one module with ports that no other such module uses, or None if no module is seen."""
    bodies: dict[str, str] = {}
    for name, body in _MODULE.findall(copies.code()):
        bodies[name.removeprefix("\\")] = bodies.get(name, "") + body
    if not bodies:
        return wanted
    if wanted is not None:
        if wanted not in bodies:
            raise Refused(f"there is no module {shown(wanted)}; there is {', '.join(bodies)}")
        return wanted
    ported = {n: b for n, b in bodies.items() if not re.match(r"\s*(\(\s*\)\s*)?;", b)} or bodies
    instance = rf"(?<![\w$.])({_NAME})(?=\s*#|\s+(?:{_NAME})\s*(?:\[[^\]]*\]\s*)*\()"
    used = {
        found.removeprefix("\\")
        for name, body in ported.items()
        for found in re.findall(instance, body)
        if found != name
    }
    tops = [name for name in ported if name not in used] or list(ported)
    if len(tops) > 1:
        tops = [name for name in tops if _mentions(ported[name], interface)] or tops
    if len(tops) > 1:
        raise Refused(f"the top module could be {' or '.join(tops)}: choose with --top NAME")
    return tops[0]


def _mentions(body: str, interface: Mapping[str, Port]) -> bool:
    """Whether a module's text has names for most of the ports."""
    words = set(re.findall(IDENTIFIER, body))
    found = [ours for ours, port in interface.items() if spellings(ours, port, words)]
    return 2 * len(found) > len(interface)


def elaborate(copies: Copies, top: str | None, deadline: float, *, memories: bool) -> str:
    """The design as RTLIL. Without `memories`, arrays become plain registers."""
    options = [_READ] if memories else [_READ, "--no-implicit-memories"]
    if top is not None and re.fullmatch(IDENTIFIER, top):
        options.append(f"--top {top}")
    old = any(name.endswith(".v") for name in copies.units)
    failures = []
    for dialect in ("", _OLD_KEYWORDS) if old else ("",):
        script = f"{' '.join([*options, dialect, *copies.units])}\nwrite_rtlil out"
        rtlil, log = _run(script, copies.texts, max(deadline - time.monotonic(), 0.01))
        if rtlil is not None:
            copies.old_keywords = bool(dialect)
            return rtlil
        failures.append(log)
    log = min(failures, key=_badness)
    raise Refused(copies.restore(_explain(log)))


def _run(script: str, files: Mapping[str, str], seconds: float) -> tuple[str | None, str]:
    """The file `out`, if Yosys succeeds, and the log. A quiet Yosys would hide slang's errors."""
    with tempfile.TemporaryDirectory(prefix="lightsout-") as name:
        folder = Path(name)
        for file, text in {**files, "script.ys": script}.items():
            (folder / file).write_text(text, encoding="utf-8")
        argv = [process.find(yosys.PROGRAM), "-Q", "-T", "script.ys"]
        code, log = process.run(argv, folder, seconds)
        return None if code else (folder / "out").read_text("utf-8", "replace"), log


def _badness(log: str) -> tuple[int, int]:
    """The dialect that a file was written in gives fewer errors, and later ones."""
    errors = _ERROR.findall(log)
    return len(errors), -int(errors[0][1] or 0) if errors else 0


def _explain(log: str) -> str:
    if found := _ERROR.search(log):
        file, line, column, message = found.groups()
        if "unroll limit" in message:
            message = f"a loop is endless or too large: the limit is {MAX_LOOP_STEPS:,} steps"
        return f"{file}:{line}:{column}: {shown(message)}" if file else shown(message)
    last_line = log.strip().rpartition("\n")[2]
    return f"Yosys cannot elaborate the design: {shown(last_line[:300])}"
