"""Writes a self-checking VHDL testbench that shows a failure in GHDL.

GHDL cannot set a signal from outside, and a 'U' does not behave as 0 or 1 would. So the testbench
is tried on the user's own files, then on copies with power-up values written in. If neither shows
the failure, it runs the design's gates, which can start in any state.
"""

import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from lightsout.checker.rtl.frontend import Design, Sources
from lightsout.checker.rtl.vhdl import ghdl
from lightsout.checker.testbench.vhdl_power_up import with_initial_values
from lightsout.checker.trace import INPUTS, OUTPUTS, Trace
from lightsout.formal import contract
from lightsout.formal.lights import linear
from lightsout.toolchain import process
from lightsout.toolchain.errors import OutOfTime
from lightsout.toolchain.gates.netlist import Op

NAME = "lightsout_testbench"

_SECONDS = 10  # for one run of GHDL
_FORMS = {
    Op.NOT: "not n({0})",
    Op.AND: "n({0}) and n({1})",
    Op.OR: "n({0}) or n({1})",
    Op.XOR: "n({0}) xor n({1})",
    Op.MUX: "(n({0}) and n({1})) or (not n({0}) and n({2}))",
}


class _Port(NamedTuple):
    ours: str
    theirs: str
    type: str
    input: bool
    vector: bool
    inverted: bool


def write(
    design: Design, sources: Sources, trace: Trace, needed: dict[str, int], folder: Path
) -> tuple[Path, str]:
    """Write a testbench into `folder`. Return its path, and a shell command that runs it."""
    bench = _Bench(design, sources, trace, folder.absolute())
    expected = f"FAIL: {trace.rule} in cycle {len(trace.cycles) - 1}\n"
    for command in bench.attempts(needed):
        try:
            if expected in process.run(["sh", "-c", command], bench.folder, _SECONDS)[1]:
                return folder / bench.path.name, command
        except OutOfTime:
            break
    return folder / bench.path.name, bench.on_gates()


class _Bench:
    """Each way of running the testbench writes its files, and returns its command."""

    def __init__(self, design: Design, sources: Sources, trace: Trace, folder: Path) -> None:
        self.design, self.trace, self.folder = design, trace, folder
        self.path = folder / f"{NAME}.vhd"
        self.files = [Path(file).absolute() for file in sources.files]
        self.texts = [ghdl.read_text(file) for file in self.files]
        self.translation = ghdl.to_verilog(self.files, sources.top, _SECONDS)

    def attempts(self, needed: Mapping[str, int]) -> Iterator[str]:
        """The ways that run the source, with the fewest changes first."""
        if not needed:
            yield self._write(self.files)
        for values in (needed, {**self.trace.power_up, **needed}):
            texts, changed = with_initial_values(self.texts, self.translation, values)
            yield self._write(self._copies(texts), copied=True, changed=changed)

    def on_gates(self) -> str:
        netlist, values = self.design.netlist, self.trace.power_up
        power_up = "".join(
            _binary(values.get(name, 0), len(word))[::-1]
            for name, word in netlist.registers.items()
        )
        command = self._write(self._copies(self.texts), gates=netlist, power_up=power_up)
        return f"{command} -gon_gates=true"

    def _copies(self, texts: Sequence[str]) -> list[Path]:
        (self.folder / "source").mkdir(parents=True, exist_ok=True)
        copies = []
        for number, (file, text) in enumerate(zip(self.files, texts, strict=True)):
            stem = re.sub(r"(?a)\W", "_", file.stem)[:64]
            copies.append(Path("source", f"copy{number}_{stem}.vhd"))
            (self.folder / copies[-1]).write_text(text, encoding="latin-1")
        return [".." / copy for copy in copies]

    def _write(self, files: Sequence[Path], **variant: Any) -> str:
        library = self.folder / "ghdl-work"
        shutil.rmtree(library, ignore_errors=True)
        library.mkdir(parents=True)
        self.path.write_text(self._render(variant), encoding="latin-1")
        options = self.translation.options
        steps = [
            ["cd", str(library)],
            ["ghdl", "-i", *options, *map(str, files), f"../{self.path.name}"],
            ["ghdl", "-m", *options, NAME],
            ["ghdl", "-r", *options, NAME],
        ]
        return " && ".join(map(shlex.join, steps))

    def _render(self, variant: Mapping[str, Any]) -> str:
        puzzle = self.trace.puzzle
        context, header = _entity(self.texts, self.design.top)
        environment = jinja2.Environment(
            trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
        )
        template = Path(__file__).with_name("rules.vhd.j2").read_text(encoding="utf-8")
        return environment.from_string(template).render(
            {"gates": None, "copied": False, **variant},
            name=NAME,
            top=self.design.top,
            context=context,
            ports=list(self._ports(header)),
            trace=self.trace,
            puzzle=puzzle,
            bits=(puzzle.states - 1).bit_length(),
            quiet=linear.solution(puzzle).quiet.tolist(),
            longest_stall=contract.LONGEST_STALL,
            driven=INPUTS,
            forms=_FORMS,
            binary=_binary,
        )

    def _ports(self, header: str) -> Iterator[_Port]:
        """The ports, each with the designer's type, but a range that needs no generic."""
        pattern = r"([\w\s,]+):\s*(?:(?:in|out|inout|buffer)\s+)?([\w.]+)\s*(\()?"
        types = {
            name: (mark, bool(ranged))
            for names, mark, ranged in re.findall(pattern, header)
            for name in re.findall(r"\w+", names)
        }
        width = len(self.design.netlist.inputs["board_row"])
        for ours in ("clk", *INPUTS, *OUTPUTS):
            theirs = self.design.names[ours].removeprefix("~")
            mark, ranged = types.get(theirs.lower(), ("std_logic", False))
            is_row = ours.endswith("_row")
            scalar = mark in ("std_logic", "std_ulogic", "bit", "boolean")
            yield _Port(
                ours,
                theirs,
                f"{mark}({width - 1 if is_row else 0} downto 0)" if ranged else mark,
                input=ours not in OUTPUTS,
                vector=is_row and not scalar,
                inverted=ours in self.design.inverted,
            )


def _entity(texts: Sequence[str], top: str) -> tuple[list[str], str]:
    """The `use` clauses before an entity, and its list of ports."""
    code = "\n".join(map(ghdl.code_of, texts)).lower()
    found = re.search(rf"(?s)\bentity\s+{re.escape(top.lower())}\s+is\b(.*?)\bend\b", code)
    assert found is not None
    before = re.split(r"\bend\b", code[: found.start()])[-1]
    clauses = [
        " ".join(c.split()) for c in re.findall(r"\b(?:library|use|context)\s[^;]*;", before)
    ]
    known = ("library ieee;", "use ieee.std_logic_1164.all;")
    return [c for c in clauses if c not in known], re.split(r"\bport\s*\(", found[1])[-1]


def _binary(value: int, width: int) -> str:
    return f"{value:0{width}b}"
