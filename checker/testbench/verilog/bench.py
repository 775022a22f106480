"""Writes a counterexample as a self-checking SystemVerilog testbench."""

import itertools
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path

import jinja2

from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.rtl.sources import IDENTIFIER
from lightsout.checker.trace import INPUTS, Trace
from lightsout.formal.contract import LONGEST_STALL
from lightsout.formal.lights import linear
from lightsout.toolchain import process
from lightsout.toolchain.errors import OutOfTime, ToolError
from lightsout.toolchain.gates.reader import X

BENCH = "lightsout_tb"

# As when the design was checked, its own assertions are off and SYNTHESIS is defined.
_ICARUS = ("iverilog", "-g2012", "-gno-assertions", "-grelative-include", "-DSYNTHESIS")
_VERILATOR = (
    *("verilator", "--binary", "--timing", "--relative-includes", "-DSYNTHESIS"),
    *("-Wno-fatal", "-Wno-lint", "-Wno-style", "-Wno-BLKANDNBLK"),
    *("-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"),
)


def write(
    design: Design, sources: Sources, trace: Trace, needed: dict[str, int], folder: Path
) -> tuple[Path, str]:
    """Write the testbench, and return its path and the commands that run it, one a line.

    `needed` holds the power-up values that the failure depends on. The last command is
    Verilator's. One for Icarus comes before it, unless Icarus cannot compile the design.
    """
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{BENCH}.sv"
    path.write_text(_text(design, trace, needed), encoding="utf-8")
    arguments = [path.name, *_design_arguments(design, sources, folder)]
    icarus = [*_ICARUS, "-s", BENCH, *arguments]
    verilator = [*_VERILATOR, "--top-module", BENCH, "--x-assign", _x_value(trace)]
    if design.copies.old_keywords:
        verilator.append("+1364-2005ext+v")
    enter = f"cd {shlex.quote(str(folder))}"
    # Verilator's makefiles refuse a folder with a space in its path.
    build = "obj_dir" if re.fullmatch(r"[\w/.+-]+", str(folder)) else '"$(mktemp -d)"'
    commands = [
        f"({enter} && obj={build} && {shlex.join([*verilator, *arguments])} "
        f'--Mdir "$obj" >/dev/null && "$obj"/V{BENCH})'
    ]
    if _compiles(icarus, folder):
        icarus.insert(1, f"-o{BENCH}.vvp")
        commands.insert(0, f"({enter} && {shlex.join(icarus)} && vvp -n {BENCH}.vvp)")
    return path, "\n".join(commands)


def _text(design: Design, trace: Trace, needed: dict[str, int]) -> str:
    puzzle, width = trace.puzzle, len(design.netlist.inputs["board_row"])
    runs = itertools.groupby(tuple(cycle[port] for port in INPUTS) for cycle in trace.cycles)
    steps = [
        {"count": len(list(run)), "resetn": resetn, "valid": valid, "row": _binary(row, width)}
        for (resetn, valid, row), run in runs
    ]
    connections = [
        (_identifier(theirs), f"!{ours}" if ours in design.inverted else ours)
        for ours, theirs in design.names.items()
    ]
    others = [item for item in trace.power_up.items() if item[0] not in needed]
    source = resources.files(__package__).joinpath("rules.sv.j2").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(
        source, trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    return template.render(
        bench=BENCH,
        top=_identifier(design.top),
        rule=trace.rule,
        puzzle=puzzle,
        bits=width // puzzle.cols,
        longest_stall=LONGEST_STALL,
        connections=connections + [(_identifier(name), "") for name in design.spare],
        quiet=["".join(map(str, pattern)) for pattern in linear.solution(puzzle).quiet],
        steps=steps,
        needed=_assignments(design, needed.items()),
        others=_assignments(design, others),
    )


def _assignments(design: Design, values: Iterable[tuple[str, int]]) -> list[tuple[str, str]]:
    """Each register that Verilog can name, with its value."""
    step = rf"{IDENTIFIER}(\[-?\d+(:-?\d+)?\])*"
    return [
        (
            name if re.fullmatch(rf"{step}(\.{step})*", name) else _identifier(name),
            _binary(value, len(design.netlist.registers[name])),
        )
        for name, value in values
        if not name.startswith("$")
    ]


def _identifier(name: str) -> str:
    return name if re.fullmatch(IDENTIFIER, name) else "\\" + re.sub(r"[^!-~]", "_", name) + " "


def _binary(value: int, width: int) -> str:
    return f"{width}'b{value:0{width}b}"


def _x_value(trace: Trace) -> str:
    """What a two-state simulator should make of every `x`."""
    return "1" if any(cycle.get(X) for cycle in trace.cycles) else "0"


def _design_arguments(design: Design, sources: Sources, folder: Path) -> list[str]:
    """The designer's own files where a simulator can take them as they are, and else copies."""
    copies = design.copies
    files = [Path(file).absolute() for file in sources.files]
    folders = [*(Path(f).absolute() for f in sources.include_dirs), *(f.parent for f in files)]
    plain = all(re.fullmatch(r"[\w/.+-]+", str(path), re.ASCII) for path in (*files, *folders))
    if copies.verbatim and plain:
        includes = [f"-I{path}" for path in dict.fromkeys(folders)] if copies.nested else []
        return [*includes, *(f"-D{define}" for define in sources.defines), *map(str, files)]
    for name, text in copies.texts.items():
        origin = "" if name in copies.data else f"// A copy of {copies.origins[name]}.\n"
        (folder / name).write_text(text + origin, encoding="utf-8")
    return copies.units


def _compiles(icarus: Sequence[str], folder: Path) -> bool:
    """Whether Icarus takes the design. Where it is not installed, it may well."""
    if shutil.which(icarus[0], path=process.search_path()) is None:
        return True
    with tempfile.TemporaryDirectory(prefix="lightsout-") as scratch:
        try:
            code, log = process.run([icarus[0], f"-o{scratch}/out", *icarus[1:]], folder, 5)
        except (OutOfTime, ToolError):
            return False
    return code == 0 and not re.search(r"error|sorry: (?!constant selects|Case unique)", log)
