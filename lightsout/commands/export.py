"""Write the core as one self-contained Verilog file."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from lightsout import files, terminal
from lightsout.commands import options
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.proofs.engines import netlists, pictures, runner
from lightsout.proofs.lights import family
from lightsout.toolchain import process, yosys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_verilog_output(parser)
    options.add_core(parser)
    parser.add_argument("--prove", action="store_true", help="prove the very file that is written")
    options.add_timeout(parser, 300, "with --prove: give up after this long (default: 300)")


def run(arguments: argparse.Namespace) -> int:
    puzzle = netlists.check_puzzle(options.puzzle(arguments))
    process.warm(yosys.PROGRAM)
    with terminal.progress("Writing the core"):
        verilog = netlists.verilog(netlists.core_for(puzzle))
    files.write_or_print(arguments.output, verilog)
    return _prove(puzzle, verilog, arguments.timeout) if arguments.prove else 0


def _prove(puzzle: Puzzle, verilog: str, timeout: float) -> int:
    """The verdict goes to standard error, as the Verilog may be on standard output."""
    job, start = family.job(puzzle, verilog=verilog), time.monotonic()
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder, terminal.progress("Proving"):
        [(_, result)] = runner.run([job], Path(folder), timeout)
    words = job.properties[0].words if result.status.passed else result.detail
    if result.trace:
        words = pictures.counterexample(result.trace)
    print(f"{result.status} after {time.monotonic() - start:.1f} s: {words}", file=sys.stderr)
    return runner.exit_code([result])
