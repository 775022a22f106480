"""Write the core as one self-contained Verilog file."""

import argparse
import functools
import sys
import tempfile
import time
from pathlib import Path

from lightsout import terminal
from lightsout.checker import pictures, reference
from lightsout.commands import options, verilog_output
from lightsout.design.export import lights
from lightsout.proofs.bus import peripheral as bus
from lightsout.proofs.engines import runner
from lightsout.proofs.engines.results import Job
from lightsout.proofs.lights import family


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_verilog_output(parser)
    options.add_core(parser)
    parser.add_argument(
        "--prove",
        action="store_true",
        help="prove the very file that is written; with --bus, the design that it is written from",
    )
    options.add_timeout(parser, 300, "with --prove: give up after this long (default: 300)")


def run(arguments: argparse.Namespace) -> int:
    puzzle = reference.check_puzzle(options.puzzle(arguments))
    verilog = verilog_output.write(reference.core_for(puzzle), lights.verilog, arguments)
    if not arguments.prove:
        return 0
    if arguments.bus:
        jobs = [family.job(puzzle), bus.job(functools.partial(reference.core_for, puzzle), "bus")]
    else:
        jobs = [family.job(puzzle, verilog=verilog)]
    return _prove(jobs, arguments.timeout)


def _prove(jobs: list[Job], timeout: float) -> int:
    """The verdicts go to standard error, as the Verilog may be on standard output."""
    start = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder, terminal.progress("Proving"):
        results = [result for _, result in runner.run(jobs, Path(folder), timeout)]
    claims = {prop.name: prop.claim for job in jobs for prop in job.properties}
    for result in results:
        words = claims[result.name] if result.status.passed else result.detail or result.name
        if result.trace:
            words = pictures.counterexample(result.trace)
        print(f"{result.status} after {time.monotonic() - start:.1f} s: {words}", file=sys.stderr)
    return runner.exit_code(results)
