"""Where a command's boards come from: a file, standard input, or the argument itself."""

import argparse

import numpy as np

from lightsout import boards
from lightsout.design.algebra import Digits


def add_arguments(parser: argparse.ArgumentParser, required: bool) -> None:
    """FILE and `--lit`."""
    parser.add_argument(
        "file",
        nargs=None if required else "?",
        metavar="FILE",
        help="a file of boards, - for standard input, or a board such as 010/111/010",
    )
    parser.add_argument("--lit", metavar="SYMBOL", help="the symbol of a lit light")


def read(arguments: argparse.Namespace) -> list[Digits]:
    """The boards that the arguments name."""
    found = boards.read(arguments.file, arguments.rows or 5, arguments.cols or 5)
    return [np.array(board, np.uint8) for board in found]
