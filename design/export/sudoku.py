"""The Sudoku core as a Verilog file."""

from lightsout.design.export.form import BARE, Form
from lightsout.design.export.verilog import verilog_file
from lightsout.design.sudoku.core import Sudoku
from lightsout.design.sudoku.geometry import Geometry

_MORE = """\
//   more       in          after a key, until the next row or reset: search on. The answer comes
//                          as after a last row, with a new grid, or solvable low if none is left.
//                          It is ignored at all other times, and while valid is high.
"""


def verilog(core: Sudoku, form: Form = BARE) -> str:
    """The file that `lightsout sudoku export` writes."""
    module = form.module("sudoku")
    return verilog_file(core, module, form.pins, _header(core, module, form))


def _header(core: Sudoku, module: str, form: Form) -> str:
    """A Verilog comment that tells the core's user all that they need."""
    size, bits = Geometry(core.box).size, Geometry(core.box).bits
    row = f"[{size * bits - 1}:0]"
    return f"""\
// {module}: solves {size}x{size} Sudoku by propagation and backtracking.
// Written by `lightsout sudoku export`. SPDX-License-Identifier: BSD-2-Clause
//
// Rows go top first. A cell has {bits} bits, and the leftmost cell has the top ones.
// 0 is an empty cell, and so is any code above {size}.
//
{form.pins_described()}
//   valid      in          board_row holds a row
//   board_row  in  {row:7} taken in a cycle with valid and ready high
//   ready      out         low from after the last row until the answer is over
//   done       out         high for one cycle, when the search ends; a reset abandons it
//   solvable   out         with done: some valid grid keeps every clue
//   key_valid  out         high in the {size} cycles after a done with solvable high
//   key_row    out {row:7} with key_valid: a row of such a grid
{_MORE * core.enumerates}"""
