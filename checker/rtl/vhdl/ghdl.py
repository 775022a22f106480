"""Turns VHDL into Verilog, through GHDL's synthesis.

GHDL's own Verilog is not used: in version 2.0 it loses every `when others` arm, among other
things. We read the netlist itself instead, before GHDL gathers arrays into memories.
"""

import codecs
import re
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lightsout.checker.rtl.sources import MAX_BYTES, shown
from lightsout.checker.rtl.vhdl.dump import read_dump
from lightsout.checker.rtl.vhdl.repairs import refuse_latches, repair
from lightsout.checker.rtl.vhdl.verilog_writer import Origin, write_verilog
from lightsout.toolchain import process
from lightsout.toolchain.errors import Refused

REMEDY = "VHDL is read by GHDL; install it with `apt install ghdl` or `brew install ghdl`"

_STANDARDS = ("--std=08", "--std=93c")
_LENIENT = ("-fsynopsys", "-fexplicit", "-frelaxed", "--mb-comments")
# No assertions; no memory inference (-dm), which can crash; indexing left as it is (-de).
_SYNTHESIS = ("--no-formal", "-dm", "-de", "--out=dump", "-fno-caret-diagnostics")
_NOT_CODE = re.compile(r"""'.'|"[^"\n]*"|--[^\n]*|/\*(?s:.*?)\*/""")
_MESSAGE = re.compile(r"(?m)^(\d+\.vhd):(\d+):(\d+): ?(?:(warning|note|error): ?)?(.*)")


@dataclass(frozen=True)
class Translation:
    """One flat module, with the top entity's name and ports."""

    verilog: str
    top: str
    options: tuple[str, ...]  # with which GHDL reads the files
    origins: dict[str, Origin]  # of each register; places name files as `copy_name` does
    doubts: tuple[str, ...] = ()  # where a simulator might differ from the circuit, and why


def to_verilog(files: Sequence[Path], top: str | None, seconds: float) -> Translation:
    """Translate a design. Its files may come in any order."""
    deadline = time.monotonic() + seconds
    program = process.find("ghdl", REMEDY)
    texts = [read_text(file) for file in files]
    code = "\n".join(map(code_of, texts)).lower()
    names = {copy_name(number): shown(file) for number, file in enumerate(files)}
    entities = _candidates(code, top)
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
        for copy, text in zip(names, texts, strict=True):
            Path(folder, copy).write_text(text, encoding="latin-1")

        def run(command: str, *arguments: str) -> tuple[tuple[str, ...], str]:
            """The options of the first standard that GHDL accepts, and what it printed."""
            failures = []
            for standard in _STANDARDS:
                options = (standard, *_LENIENT, *_library(code))
                argv, left = [program, command, *options, *arguments], deadline - time.monotonic()
                status, log = process.run(argv, Path(folder), max(left, 0.01))
                if status == 0:
                    return options, log
                failures.append(log)
            raise Refused(_cause(max(failures, key=_progress)))

        try:
            if len(entities) != 1:
                run("-i", *names)  # a syntax error is the likelier cause
                raise Refused(_no_top(code, top, entities))
            task = (*_SYNTHESIS, *names, "-e", *entities)
            options, log = run("--synth", *task)
            _refuse_unbound(log)
            circuit = read_dump(log)
            refuse_latches(circuit, lambda: read_dump(run("--synth", "-di", *task)[1]))
            repair(circuit, dict(zip(names, texts, strict=True)))
            verilog, origins = write_verilog(circuit)
        except Refused as refusal:
            raise Refused(_renamed(str(refusal), names)) from None
    return Translation(verilog, circuit.name, options, origins)


def copy_name(number: int) -> str:
    """What GHDL knows a file as. It never sees the user's own file names."""
    return f"{number}.vhd"


def read_text(file: Path) -> str:
    """A source file in Latin-1's characters, with plain line ends and no byte-order mark."""
    try:
        with Path(file).open("rb") as stream:
            data = stream.read(MAX_BYTES + 1).removeprefix(codecs.BOM_UTF8)
    except OSError as error:
        raise Refused(f"{shown(file)} cannot be read: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise Refused(f"{shown(file)} is too large: the limit is {MAX_BYTES:,} bytes of source")
    try:
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8")
    except UnicodeDecodeError:
        text = data.decode("latin-1")
    if re.search(r"[\x00-\x08\x0e-\x19]", text):
        raise Refused(f"{shown(file)} is a binary file, not VHDL")
    if not text.strip():
        raise Refused(f"{shown(file)} is empty")
    return re.sub(r"[^\x00-\x7f\xa0-\xff]", "?", re.sub(r"\r\n?", "\n", text))


def code_of(text: str) -> str:
    """VHDL with its comments and literals blanked, and all else where it was."""
    return _NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), text)


def _entities(code: str) -> dict[str, bool]:
    """Each entity, and whether it has ports."""
    found = re.findall(r"(?s)\bentity\s+([a-z]\w*)\s+is\b(.*?)\bend\b", code)
    return {name: bool(re.search(r"\bport\s*\(", header)) for name, header in found}


def _candidates(code: str, top: str | None) -> list[str]:
    """The entities that may be the top: those with ports that only testbenches use."""
    entities = _entities(code)
    if top is not None:
        return [name for name in entities if name == top.lower()]
    used = set()
    units = re.split(r"\barchitecture\s+\w+\s+of\s+(\w+)\s+is\b", code)
    for owner, body in zip(units[1::2], units[2::2], strict=True):
        if entities.get(owner):
            direct = re.findall(r"\bentity\s+\w+\s*\.\s*(\w+)", body)
            mapped = re.findall(r"[:.]\s*(?:component\s+)?(\w+)\s+(?:generic|port)\s+map\b", body)
            used |= {*direct, *mapped} - {owner}
    return [name for name, has_ports in entities.items() if has_ports and name not in used]


def _no_top(code: str, top: str | None, candidates: list[str]) -> str:
    if candidates:
        return f"several entities could be the top: {', '.join(candidates)}. Choose with --top"
    if top is None:
        return "no entity with ports was found"
    return f"there is no entity {top!r}; the files hold: {', '.join(_entities(code)) or 'none'}"


def _library(code: str) -> list[str]:
    """If the files call their own library by a name, the option that gives it that name."""
    names = set(re.findall(r"\b(?:use|entity)\s+([a-z]\w*)\s*\.", code))
    names &= set(re.findall(r"\w+", " ".join(re.findall(r"\blibrary\s([^;]*);", code))))
    names -= {"ieee", "std", "work"}
    return [f"--work={name}" for name in names] if len(names) == 1 else []


def _errors(log: str) -> list[re.Match[str]]:
    return [found for found in _MESSAGE.finditer(log) if found[4] in (None, "error")]


def _progress(log: str) -> tuple[bool, int]:
    """How far GHDL got. The standard that a file is written in gets further than the other."""
    errors = _errors(log)
    if not errors or "latch" in errors[0][5]:
        return True, 0
    return False, int(errors[0][2])


def _cause(log: str) -> str:
    for found in _errors(log):
        cause = re.sub(
            r'latch infer+ed for net "(?:n\d+\.)?(\S+).*', r'a latch holds "\1', found[5]
        )
        if cause != found[5]:
            cause += ", which is not assigned on every path"
        elif cause.startswith("unhandled"):
            cause = f"this version of GHDL cannot synthesise this ({cause})"
        return f"{found[1]}:{found[2]}:{found[3]}: {cause}"
    if crash := re.search(r"(?m)^raised .*", log):
        return f"GHDL crashed on this design ({crash[0]}); a newer GHDL may read it"
    return "GHDL failed: " + log.strip().rpartition("\n")[2]


def _refuse_unbound(log: str) -> None:
    """GHDL only warns of a component without an entity."""
    for found in _MESSAGE.finditer(log):
        if "is not bound" in found[5]:
            cause = found[5].partition(" [")[0]
            raise Refused(f"{found[1]}:{found[2]}:{found[3]}: {cause}; is a file missing?")


def _renamed(message: str, names: dict[str, str]) -> str:
    return re.sub(r"\b\d+\.vhd\b", lambda found: names.get(found[0], found[0]), message)
