"""The text that stands at the top of an exported core."""

from lightsout.design.core import LightsOut


def header(core: LightsOut) -> str:
    """A Verilog comment that tells the core's user all that they need."""
    rows, bits = core.rows, f"[{len(core.board_row) - 1}:0]"
    return f"""\
// lights_out: solves {rows}x{core.cols} Lights Out by chasing the lights.
// Written by `lightsout export`. SPDX-License-Identifier: BSD-2-Clause
//
// A press toggles its own light and the four beside it; the board does not wrap.
// Rows go top first. The leftmost light is the most significant bit.
//
//   clk        in          rising edge
//   resetn     in          synchronous, active low; needed for one cycle after power-up
//   valid      in          board_row holds a row
//   board_row  in  {bits:7} taken in a cycle with valid and ready high
//   ready      out         low from after the last row until the answer is over
//   done       out         high for one cycle: the one after the last row
//   solvable   out         with done: some key clears the board
//   key_valid  out         high in the {rows} cycles after a done with solvable high
//   key_row    out {bits:7} with key_valid: a row of the key; 1 means press
"""
