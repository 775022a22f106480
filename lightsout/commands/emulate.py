"""Serve a board's gateware, simulated bit by bit, on a pseudo-terminal, and print its path."""

import argparse
import contextlib
import sys

from lightsout.commands import options
from lightsout.host import emulator


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_board(parser, default="ulx3s-85f")


def run(arguments: argparse.Namespace) -> int:
    line = emulator.Line(emulator.simulator(arguments.board))
    with contextlib.suppress(KeyboardInterrupt), emulator.pseudo_terminal() as (terminal, path):
        print(path, flush=True)
        if sys.stderr.isatty():
            example = f"lightsout solve 00000/00100/01110/00100/00000 --device {path}"
            print(f"Ctrl-C stops it. In another terminal, try:\n  {example}", file=sys.stderr)
        emulator.serve(line, terminal)
    return 0
