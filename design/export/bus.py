"""The peripheral as a Verilog file, and its register map for C and for the manual."""

from collections.abc import Iterator

from lightsout.design.bus.peripheral import Core, Peripheral, identity
from lightsout.design.bus.register_map import REGISTERS, Identity, Register
from lightsout.design.export.verilog import verilog_file
from lightsout.design.sudoku.core import Sudoku


def verilog(core: Core) -> str:
    """The file that either export writes with `--bus wishbone`."""
    module = "sudoku_wishbone" if isinstance(core, Sudoku) else "lights_out_wishbone"
    return verilog_file(Peripheral(core), module, _header(module, identity(core)))


def _header(module: str, identity: Identity) -> str:
    """A Verilog comment that tells the peripheral's user all that they need."""
    table = "\n".join(f"//   {a}  {b:11} {c:17} {d:6} {e}" for a, c, b, d, e in _rows())
    return f"""\
// {module}: solves {str(identity).replace("×", "x")}, as a Wishbone B4 classic peripheral.
// Written by lightsout. SPDX-License-Identifier: BSD-2-Clause
//
//   clk       in          rising edge
//   resetn    in          synchronous, active low; needed for one cycle after power-up
//   wb_cyc    in          a request stands while this and wb_stb are high
//   wb_stb    in
//   wb_we     in          the request is a write
//   wb_adr    in  [7:0]   counts words: connect bits 9:2 of a byte address
//   wb_sel    in  [3:0]   the bytes to write
//   wb_dat_w  in  [31:0]
//   wb_dat_r  out [31:0]  with wb_ack
//   wb_ack    out         high in a request's second cycle
//   irq       out         a level, active high
//
// Rows go top first, and a row's leftmost cell has the top bits of its {identity.row_width}.
//
{table}
"""


def markdown() -> str:
    """The manual's table."""
    lines = ["| offset | register | access | bits | meaning |", "|---|---|---|---|---|"]
    lines += [f"| {a} | `{b}` | {c} | {d} | {e} |" for a, b, c, d, e in _rows()]
    return "\n".join(lines) + "\n"


def _rows() -> Iterator[tuple[str, str, str, str, str]]:
    for register in REGISTERS:
        offset = f"0x{register.offset:03X}"
        if not register.fields:
            yield offset, _declared(register), register.access, "31:0", register.words
        for name, field in register.fields.items():
            bits = f"{field.bits.stop - 1}:" * (field.width > 1) + str(field.low)
            yield offset, f"{register.name}.{name}", register.access, bits, field.words


def _declared(register: Register) -> str:
    return register.name + f"[{register.count}]" * (register.count > 1)
