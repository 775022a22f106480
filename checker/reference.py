"""Our own core for a puzzle. The checker takes the shapes that there is one for."""

from dataclasses import astuple

from lightsout.design.lights.core import LightsOut
from lightsout.design.lights.shape import check_shape
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain.errors import Refused


def check_puzzle(puzzle: Puzzle) -> Puzzle:
    """Refuse a puzzle for which there is no core."""
    try:
        check_shape(*astuple(puzzle))
    except ValueError as error:
        raise Refused(str(error)) from None
    return puzzle


def core_for(puzzle: Puzzle) -> LightsOut:
    return LightsOut(*astuple(check_puzzle(puzzle)))
