"""Write the core as one self-contained Verilog file."""

import argparse
import sys
from pathlib import Path

from lightsout import files
from lightsout.design.core import LightsOut
from lightsout.proofs.engines import netlists
from lightsout.toolchain import process, yosys


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="the file (default: standard output)"
    )


def run(arguments: argparse.Namespace) -> int:
    process.warm(yosys.PROGRAM)
    verilog = netlists.verilog(LightsOut())
    if arguments.output == "-":
        sys.stdout.write(verilog)
    else:
        files.write(Path(arguments.output), verilog)
    return 0
