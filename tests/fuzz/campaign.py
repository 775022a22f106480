"""Looks for misreadings: random modules go through the checker's front end and a simulator.

    python tests/fuzz/campaign.py [vhdl] [verilog] [systemverilog] --modules 500 --seed 0

Module number `n` is always the same text, so `--seed N --modules 1` repeats one. Modules are read
a batch at a time, under one top, as starting the tools takes longer than running them. Those that
end in anything but agreement are saved under build/fuzz/.
"""

import argparse
import importlib
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from lightsout.checker.rtl.frontend import Port, Sources, read_design
from lightsout.checker.testbench.cross_check import CrossCheck, Mismatch
from lightsout.checker.testbench.replay import CannotRun
from lightsout.toolchain import fork_server
from lightsout.toolchain.errors import OutOfTime, Refused
from lightsout.toolchain.gates.stimulus import Stimulus

# Each dialect's generator, its arguments, and the suffix of its files.
DIALECTS = {
    "vhdl": ("vhdl_modules", {}, ".vhd"),
    "verilog": ("verilog_modules", {"modern": False}, ".v"),
    "systemverilog": ("verilog_modules", {"modern": True}, ".sv"),
}
CYCLES, SECONDS = 200, 120
CORNERS = [0, 1, 2, 7, 8, 127, 128, 129, 254, 255]


def campaign(dialect, numbers, batch=25):
    """For each module: its number, `agreed`, `refused`, `not run` or `mismatch`, and a message."""
    for start in range(0, len(numbers), batch):
        yield from _judge(dialect, list(numbers[start : start + batch]))


def source(dialect, number):
    generator, options, _ = DIALECTS[dialect]
    module = importlib.import_module(generator).module
    return module(random.Random(f"{dialect} {number}"), f"m{number}", **options)


def _judge(dialect, numbers):
    outcome, message = _run(dialect, numbers)
    if outcome == "agreed" or len(numbers) == 1:
        yield from ((number, outcome, message) for number in numbers)
        return
    # A message usually names the module. If not, halve the batch.
    named = [n for n in numbers if re.search(rf"\b[myu]{n}\b", message)]
    first = named[:1] or numbers[: len(numbers) // 2]
    yield from _judge(dialect, first)
    yield from _judge(dialect, [n for n in numbers if n not in first])


def _run(dialect, numbers):
    suffix = DIALECTS[dialect][2]
    texts = {f"m{n}": source(dialect, n) for n in numbers}
    texts["top"] = _vhdl_top(numbers) if dialect == "vhdl" else _verilog_top(numbers)
    ports = dict.fromkeys(["clk", "resetn"], Port("input", 1))
    ports |= dict.fromkeys("ab", Port("input", 8)) | {f"y{n}": Port("output", 16) for n in numbers}
    with tempfile.TemporaryDirectory(prefix="lightsout-") as name:
        sources = Sources([Path(name, module + suffix) for module in texts], "top")
        for path, text in zip(sources.files, texts.values(), strict=True):
            path.write_text(text)
        try:
            design = read_design(sources, ports, SECONDS)
            check = CrossCheck(design, sources, _after_reset, Path(name))
            return "agreed", check.compare(_stimulus(design.netlist), SECONDS)
        except Refused as refusal:
            return "refused", str(refusal).replace(name + "/", "")
        except (CannotRun, OutOfTime) as reason:
            return "not run", str(reason)
        except Mismatch as found:
            # A run-time error is no misreading. The checker refuses such a design.
            outcome = "mismatch" if found.difference else "refused"
            return outcome, f"{found.simulator.name}: {found.difference or found.error}"


def _after_reset(inputs, outputs):
    return outputs if inputs["resetn"] else ()


def _stimulus(netlist):
    rng = random.Random(0)

    def byte():
        return rng.choice(CORNERS) if rng.random() < 0.3 else rng.getrandbits(8)

    power_up = {name: rng.getrandbits(len(word)) for name, word in netlist.registers.items()}
    cycles = [{"resetn": int(n % 50 > 0), "a": byte(), "b": byte()} for n in range(CYCLES)]
    return Stimulus(power_up, cycles)


def _verilog_top(numbers):
    outputs = "".join(f", output [15:0] y{n}" for n in numbers)
    parts = "".join(
        f"  m{n} u{n} (.clk(clk), .resetn(resetn), .a(a), .b(b), .y(y{n}));\n" for n in numbers
    )
    return f"module top (input clk, resetn, input [7:0] a, b{outputs});\n{parts}endmodule\n"


def _vhdl_top(numbers):
    outputs = ", ".join(f"y{n}" for n in numbers)
    wiring = "clk => clk, resetn => resetn, a => a, b => b"
    parts = "".join(f"  u{n} : entity work.m{n} port map ({wiring}, y => y{n});\n" for n in numbers)
    return (
        "library ieee; use ieee.std_logic_1164.all;\n"
        "entity top is port (clk, resetn : in std_logic; a, b : in std_logic_vector(7 downto 0);\n"
        f"  {outputs} : out std_logic_vector(15 downto 0)); end;\n"
        f"architecture rtl of top is begin\n{parts}end;\n"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dialects", nargs="*", default=list(DIALECTS), help=" ".join(DIALECTS))
    parser.add_argument("--modules", type=int, default=500, help="for each dialect")
    parser.add_argument("--seed", type=int, default=0, help="the first module's number")
    parser.add_argument("--batch", type=int, default=25)
    arguments, kept, mismatches = parser.parse_args(), Path("build/fuzz"), 0
    kept.mkdir(parents=True, exist_ok=True)
    numbers = range(arguments.seed, arguments.seed + arguments.modules)
    for dialect in arguments.dialects:
        tally = Counter()
        for number, outcome, message in campaign(dialect, numbers, arguments.batch):
            tally[f"agreed with {message}" if outcome == "agreed" else outcome] += 1
            if outcome != "agreed":
                path = kept / f"m{number}{DIALECTS[dialect][2]}"
                path.write_text(source(dialect, number))
                print(f"{outcome}: {path}: {message}", flush=True)
        print(f"{dialect}: " + ", ".join(f"{count} {what}" for what, count in tally.items()))
        mismatches += tally["mismatch"]
    return int(mismatches > 0)


if __name__ == "__main__":
    with fork_server.running():
        sys.exit(main())
