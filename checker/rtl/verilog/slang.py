"""Elaborates SystemVerilog with Yosys's slang front end, and optimises nothing."""

import json
import re
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lightsout.checker.rtl.ports import Port, spellings
from lightsout.checker.rtl.sources import IDENTIFIER, Copies, shown
from lightsout.toolchain import process, yosys
from lightsout.toolchain.errors import Refused, ToolError

MAX_LOOP_STEPS = 100_000

_READ = (
    "read_slang -j 1 --no-proc --single-unit --ignore-assertions --ignore-timing "
    f"--unroll-limit {MAX_LOOP_STEPS} --timescale 1ns/1ps --allow-use-before-declare "
    "--relax-enum-conversions --allow-dup-initial-drivers --allow-merging-ansi-ports "
    "--diag-json errors.json"
)
_OLD_KEYWORDS = {"begin.svh": '`begin_keywords "1364-2005"\n', "end.svh": "`end_keywords\n"}
_NAME = rf"{IDENTIFIER}|\\\S+"
_MODULE = re.compile(
    rf"\b(?:macro)?module\s+(?:automatic\s+|static\s+)?({_NAME})(.*?)(?:\bendmodule\b|\Z)", re.S
)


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
    options = "" if memories else "--no-implicit-memories"
    outcome = _run(copies, top, options, deadline)
    if not outcome.rtlil and not copies.old_keywords and any(map(_is_old, copies.units)):
        again = _run(replace(copies, old_keywords=True), top, options, deadline)
        if again.badness() < outcome.badness():
            outcome, copies.old_keywords = again, True
    if not outcome.rtlil:
        raise Refused(copies.restore(outcome.explain()))
    return outcome.rtlil


def syntax_tree(copies: Copies, top: str | None, deadline: float) -> dict[str, Any]:
    """The elaborated tree of a design that `elaborate` has accepted."""
    log = _run(copies, top, "--dump-ast --disable-instance-caching", deadline).log
    try:
        tree: dict[str, Any] = json.JSONDecoder().raw_decode(log[log.index("{\n") :])[0]
    except (ValueError, RecursionError):
        raise ToolError("Yosys gave no syntax tree", log) from None
    return tree


@dataclass(frozen=True)
class _Outcome:
    rtlil: str  # empty after a failure
    errors: list[dict[str, Any]]
    log: str

    def badness(self) -> tuple[bool, int, int]:
        """The dialect that a file was written in gives fewer errors, and later ones."""
        line = re.search(r":(\d+)", self.errors[0].get("location", "")) if self.errors else None
        return not self.rtlil, len(self.errors), -int(line[1]) if line else 0

    def explain(self) -> str:
        for error in self.errors:
            message = shown(error["message"])
            if "unroll limit" in message:
                message = f"a loop is endless or too large: the limit is {MAX_LOOP_STEPS:,} steps"
            return f"{error['location']}: {message}" if "location" in error else message
        if found := re.search(r"(?im)\berror: (?!Design elab|error while executing)(.*)", self.log):
            return f"Yosys cannot elaborate the design: {shown(found[1][:300])}"
        return "Yosys cannot elaborate the design: it may be too large, or have an endless loop"


def _is_old(name: str) -> bool:
    return name.endswith(".v")


def _with_plain_modules(
    texts: dict[str, str], top: str | None
) -> tuple[dict[str, str], str | None]:
    """Rename the modules with escaped names, which Yosys cannot hold."""
    names = {name for text in texts.values() for name in re.findall(r"\bmodule\s+\\(\S+)", text)}
    plain = {name: f"lightsout_module_{number}" for number, name in enumerate(sorted(names))}
    plain |= {name: name for name in names if re.fullmatch(IDENTIFIER, name)}
    renamed = {
        file: re.sub(r"\\(\S+)", lambda found: "\\" + plain.get(found[1], found[1]), text)
        for file, text in texts.items()
    }
    return renamed, top and plain.get(top, top)


def _run(copies: Copies, top: str | None, options: str, deadline: float) -> _Outcome:
    texts, top = _with_plain_modules(copies.texts, top)
    words = [_READ, options]
    if top is not None and re.fullmatch(IDENTIFIER, top):
        words.append(f"--top {top}")
    for unit in copies.units:
        words += ["begin.svh", unit, "end.svh"] if copies.old_keywords and _is_old(unit) else [unit]
    script = f"{' '.join(words)}\nwrite_rtlil out"
    with tempfile.TemporaryDirectory(prefix="lightsout-") as name:
        folder = Path(name)
        for file, text in {
            **texts,
            **_OLD_KEYWORDS,
            "script.ys": script,
            "errors.json": "",
        }.items():
            (folder / file).write_text(text, encoding="utf-8")
        argv = [process.find(yosys.PROGRAM), "-Q", "-T", "script.ys"]
        code, log = process.run(argv, folder, max(deadline - time.monotonic(), 0.01))
        if code == 0:
            return _Outcome((folder / "out").read_text("utf-8", "replace"), [], log)
        try:
            found = json.loads((folder / "errors.json").read_text("utf-8", "replace"), strict=False)
        except ValueError:
            found = []
    return _Outcome("", [entry for entry in found if entry["severity"] in ("error", "fatal")], log)
