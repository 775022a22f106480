"""Elaborates SystemVerilog with Yosys's slang front end, and optimises nothing."""

import json
import re
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lightsout.checker.rtl.ports import Port, spellings
from lightsout.checker.rtl.sources import IDENTIFIER, Copies, shown
from lightsout.checker.rtl.verilog import cases, hazards, rewrites, text
from lightsout.checker.rtl.verilog.processes import Node, Processes, nodes
from lightsout.toolchain import process, yosys
from lightsout.toolchain.errors import Refused, ToolError

MAX_LOOP_STEPS = 100_000

_READ = (
    "read_slang -j 1 --no-proc --single-unit --ignore-assertions --ignore-timing "
    f"--unroll-limit {MAX_LOOP_STEPS} --timescale 1ns/1ps --allow-use-before-declare "
    "--relax-enum-conversions --allow-dup-initial-drivers --allow-merging-ansi-ports "
    "--diag-json errors.json"
)
_TREE = "--dump-ast --disable-instance-caching"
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


class Reader:
    """Runs slang on a design, and rewords what slang cannot read.

    Verilog that we generated needs no rewording, and gets no syntax tree.
    """

    def __init__(self, copies: Copies, top: str | None, deadline: float, *, generated: bool):
        self.copies, self.top, self.deadline, self.generated = copies, top, deadline, generated
        self.processes: Processes | None = None  # as the user wrote them, before any repair
        self._marked = {
            file: source if generated or file in copies.data else rewrites.marked(file, source)
            for file, source in copies.texts.items()
        }
        self._texts = dict(self._marked)

    def elaborate(self, *, memories: bool) -> str:
        """The design as RTLIL. Without `memories`, arrays become plain registers."""
        refusal = None
        while not (outcome := self._attempt(memories)).rtlil:
            if refusal and not outcome.parsed:  # the repair itself is at fault
                raise refusal
            error = outcome.error()
            message, repaired = self._explain(error)
            refusal = Refused(self._place(error) + message)
            if repaired is None:
                raise refusal
            self._texts[error.file] = repaired
        return cases.with_wildcards(outcome.rtlil)

    def parse(self, options: str) -> Node | None:
        """The syntax tree under some further options, or None if there is an error."""
        outcome = self._run(self._marked, f"{_TREE} --ast-compilation-only {options}")
        return None if outcome.errors else outcome.tree()

    def _attempt(self, memories: bool) -> "_SlangRun":
        options = "" if memories else "--no-implicit-memories"
        first = self.processes is None and not self.generated
        options += f" {_TREE}" * first
        outcome, copies = self._run(self._texts, options), self.copies
        if (
            first
            and not outcome.parsed
            and not copies.old_keywords
            and any(map(_is_old, copies.units))
        ):
            copies.old_keywords = True
            again = self._run(self._texts, options)
            copies.old_keywords = again.badness() < outcome.badness()
            outcome = again if copies.old_keywords else outcome
        if first and outcome.parsed:
            if tree := outcome.tree():
                self.processes = Processes(tree)
                hazards.check_statements(self.processes, copies)
            elif outcome.rtlil:
                raise ToolError("Yosys gave no syntax tree", outcome.log)
        return outcome

    def _place(self, error: "_Error") -> str:
        """With the column, unless our changes to the line have moved it."""
        if error.file not in self._texts:
            return ""
        theirs, ours = (
            t[error.file].split("\n")[error.line - 1 :][:1]
            for t in (self.copies.texts, self._texts)
        )
        return f"{error.file}:{error.line}{f':{error.column}' * (theirs == ours)}: "

    def _explain(self, error: "_Error") -> tuple[str, str | None]:
        """What to tell the user of an error, and the file's text without it if there is one."""
        source = self._texts.get(error.file, "")
        at = text.position(source, error.line, error.column)
        for pattern, repair, advice in _KNOWN_ERRORS:
            if re.search(pattern, f"{error.message} @{source[at : at + 8]}"):
                return advice, repair(source, at) if repair else None
        blocks = self.processes.all if self.processes else []
        if found := re.search(
            r"assignment to variable '(.*)' is not supported after", error.message
        ):
            name = found[1]
            safe = all(
                hazards.may_all_be_nonblocking(block, name)
                for block in blocks
                if {w.blocking for w in block.writes if w.name == name} == {True, False}
            )
            advice = f"{name} is assigned with both `=` and `<=`. Use `<=` for a register"
            return advice, rewrites.nonblocking(source, at, name) if safe else None
        if "lvalue.bitwidth" in error.message:
            for block in blocks:
                for call in filter(_converts_an_output, nodes(block.node)):
                    name = call["subroutine"].partition(" ")[2]
                    use = rf"\b(?:always|initial).*?\b({re.escape(name)})\s*\("
                    place = text.find(self.copies, use, block.place)
                    return (
                        f"{place}an output of {name} has another width than the variable that "
                        "takes it. Give both the same width"
                    ), None
        if re.match(r"Assert |Feature unimplemented|Abort", error.message):
            what = "this" if error.file else "a construct in this design"
            return f"Yosys's slang front end cannot elaborate {what}. Try plainer code", None
        return error.message, None

    def _run(self, texts: dict[str, str], options: str) -> "_SlangRun":
        texts, top = _with_plain_modules(texts, self.top)
        words = [_READ, options]
        if top is not None and re.fullmatch(IDENTIFIER, top):
            words.append(f"--top {top}")
        for unit in self.copies.units:
            old = self.copies.old_keywords and _is_old(unit)
            words += ["begin.svh", unit, "end.svh"] if old else [unit]
        script = f"{' '.join(words)}\nwrite_rtlil out"
        files = {**texts, **_OLD_KEYWORDS, "script.ys": script, "errors.json": "", "out": ""}
        with tempfile.TemporaryDirectory(prefix="lightsout-") as name:
            folder = Path(name)
            for file, content in files.items():
                (folder / file).write_text(content, encoding="utf-8")
            argv = [*yosys.scratch_command(self.copies.confined), "-Q", "-T", "script.ys"]
            with (folder / "stderr").open("wb") as stderr:  # or it could land inside the tree
                seconds = max(self.deadline - time.monotonic(), 0.01)
                code, log = process.run(argv, folder, seconds, stderr=stderr)
            rtlil, stderr_text, diagnostics = (
                (folder / file).read_text("utf-8", "replace")
                for file in ("out", "stderr", "errors.json")
            )
        try:
            found = json.loads(diagnostics, strict=False)
        except ValueError:
            found = []
        errors = [entry for entry in found if entry["severity"] in ("error", "fatal")]
        return _SlangRun("" if code else rtlil, errors, log + stderr_text)


_KNOWN_ERRORS: list[tuple[str, Callable[[str, int], str | None] | None, str]] = [
    (
        "unroll limit",
        None,
        f"a loop is endless or too large: the limit is {MAX_LOOP_STEPS:,} steps",
    ),
    (
        "unsupported language feature @repeat",
        rewrites.repeat_loop,
        "this `repeat` cannot be read. Write a `for` loop",
    ),
    (
        "unsupported language feature @disable",
        rewrites.disable,
        "this `disable` cannot be read. Use `break`, `return`, or a flag that the rest tests",
    ),
    (
        "unsupported language feature @(do|forever)",
        None,
        "this kind of loop cannot be read. Write a `for` loop",
    ),
    (
        "unsupported system task '(next|prev)'",
        None,
        "an enum's `next` and `prev` cannot be read. Name the value, as in a `case`",
    ),
    (
        "non-blocking assignments unsupported in design initialization",
        rewrites.initial_value,
        "`<=` cannot be read in an `initial` block. Use `=`",
    ),
    (
        "unsupported assignment target",
        rewrites.increment,
        "this cannot be read as the target of an assignment. Assign it with a plain `=`",
    ),
    (
        "reading net state during design init",
        None,
        "an initial value is set once, and cannot follow a signal. Use `assign`, or declare the "
        "variable `automatic`",
    ),
    (
        "mixing of implicit and edge",
        None,
        "the `@(...)` mixes edges with plain signals. Give each a `posedge` or a `negedge`",
    ),
    (
        "wildcard equality unsynthesizable",
        rewrites.wildcard_equality,
        "this `==?` has a signal on its right. Use `casez`, or `==` on the bits that matter",
    ),
    (
        r'failed condition "\(bool\) const_result"',
        rewrites.inside_item,
        "this item of `inside` has a signal in it. Use `==`, `==?` or `casez`",
    ),
    (
        "if-else pattern expected|polarity of condition|condition cannot be matched",
        rewrites.asynchronous_reset,
        "a block with two edges must be one `if` on its asynchronous reset alone. "
        "Write `if (!resetn) ... else ...`, or take the reset out of the `@(...)`",
    ),
]


@dataclass(frozen=True)
class _Error:
    message: str
    file: str = ""
    line: int = 1
    column: int = 1

    @staticmethod
    def at(location: str, message: str) -> "_Error":
        found = re.match(r"([\w.]+):(\d+):(\d+)", location)
        return _Error(message, found[1], int(found[2]), int(found[3])) if found else _Error(message)


@dataclass(frozen=True)
class _SlangRun:
    rtlil: str  # empty after a failure
    errors: list[dict[str, Any]]
    log: str

    @property
    def parsed(self) -> bool:
        """Whether the source is legal, so that any error is about synthesis."""
        return all(error.get("code") == "<user-diag>" for error in self.errors)

    def tree(self) -> Node | None:
        try:
            tree: Node = json.JSONDecoder().raw_decode(self.log, self.log.index("{\n"))[0]
        except ValueError:
            return None
        return tree if tree.get("kind") == "Root" else None

    def badness(self) -> tuple[bool, int, int]:
        """The dialect that a file was written in gives fewer errors, and later ones."""
        return not self.parsed, len(self.errors), -self.error().line

    def error(self) -> _Error:
        for error in self.errors:
            return _Error.at(error.get("location", ""), shown(error["message"]))
        if found := re.search(r"(?im)\berror: (?!Design elab|error while executing)(.*)", self.log):
            source = re.search(r"(?m)^Source line (.*)", self.log)
            return _Error.at(source[1] if source else "", shown(found[1][:300]))
        return _Error(
            "Yosys cannot elaborate the design: it may be too large, or have an endless loop"
        )


def _converts_an_output(node: Node) -> bool:
    return node.get("kind") == "Call" and any(
        argument["kind"] == "Assignment" and argument["right"]["kind"] == "Conversion"
        for argument in node.get("arguments", [])
    )


def _is_old(name: str) -> bool:
    return name.endswith(".v")


def _with_plain_modules(
    texts: dict[str, str], top: str | None
) -> tuple[dict[str, str], str | None]:
    """Rename the modules with escaped names, which Yosys cannot hold."""
    names = {name for t in texts.values() for name in re.findall(r"\bmodule\s+\\(\S+)", t)}
    plain = {name: f"lightsout_module_{number}" for number, name in enumerate(sorted(names))}
    plain |= {name: name for name in names if re.fullmatch(IDENTIFIER, name)}
    renamed = {
        file: re.sub(r"\\(\S+)", lambda found: "\\" + plain.get(found[1], found[1]), source)
        for file, source in texts.items()
    }
    return renamed, top and plain.get(top, top)
