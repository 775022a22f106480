"""The circuit that SymbiYosys is given for a Sudoku core, which has no deadline."""

import functools

from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.handshake import HandshakeMonitor
from lightsout.formal.harness import Harness
from lightsout.formal.sudoku.invariants import invariants


def harness(core: Sudoku) -> Harness:
    return Harness(HandshakeMonitor(core, rows=core.box**2), functools.partial(invariants, core))
