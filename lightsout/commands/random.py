"""Print a random board that has a solution, and is not solved already."""

import argparse

from lightsout.commands import options
from lightsout.readers.lights import boards
from lightsout.solvers.lights import solver


def add_arguments(parser: argparse.ArgumentParser) -> None:
    help = "solvable in at most this many (default: 10 on 5×5, and in proportion otherwise)"
    options.add_number(parser, "--presses", 1, 10**9, help)
    options.add_number(parser, "--seed", 0, 2**64 - 1, "the same seed gives the same board")
    options.add_shape(parser, boards.LARGEST)


def run(arguments: argparse.Namespace) -> int:
    rows, cols = arguments.rows or 5, arguments.cols or 5
    board = solver.random_board(rows, cols, arguments.states, arguments.presses, arguments.seed)
    if rows == 1:  # a bare line would not say what shape it is
        print(board.tolist())
    else:
        print("\n".join("".join(map(str, row)) for row in board.tolist()))
    return 0
