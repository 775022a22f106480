"""Where a command's boards come from: a file, standard input, or the argument itself."""

import argparse
import re

from lightsout.design.lights.algebra import Digits
from lightsout.readers import input_text
from lightsout.readers.lights import board_lines, board_symbols, boards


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
    """The boards that the arguments name. What was inferred is noted on standard error."""
    content = input_text.content(arguments.file, lambda text: _is_board(text, arguments.lit))
    source = input_text.decoded(*content)
    reader = boards.Reader(source, arguments.rows, arguments.cols, arguments.states, arguments.lit)
    return reader.boards()


def _is_board(argument: str, lit: str | None) -> bool:
    """Whether an argument is more like a board, typos and all, than like a file's name."""
    if re.search(r"[\n[({|]", argument):
        return True
    if argument in (".", "..", "./", "../") or re.search(r"(?i)\.(?![ox]+$)[a-z]{2,5}$", argument):
        return False
    found = [unit for _, unit in board_lines.units(argument, words=False)]
    lights = sum(unit in board_symbols.KNOWN for unit in found)
    if lit is not None and lit.lower() in found and len(set(found)) <= 2:
        return True
    return 3 * lights > 2 * len(found)
