"""The peripheral as a Verilog file, and its register map for C and for the manual."""

from collections.abc import Iterator

from lightsout.design.bus.peripheral import Core, Peripheral, identity
from lightsout.design.bus.register_map import REGISTERS, WORDS_PER_ROW, Identity, Register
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


def c_header() -> str:
    """One header serves every core. It is C99 and C++."""
    members, macros, offset = [], [], 0
    for register in REGISTERS:
        if gap := (register.offset - offset) // 4:
            members.append(f"    uint32_t reserved_{offset:03x}[{gap}];")
        offset = register.offset + 4 * register.count
        const = "const " * (register.access == "read")
        members.append(f"    {const}volatile uint32_t {_declared(register)};")
        macros += ["", *_macros(register)]
    structure, definitions = "\n".join(members), "\n".join(macros)
    return f"""\
/* The registers of a lightsout Wishbone peripheral, whichever core it holds.
 * Written by lightsout. SPDX-License-Identifier: BSD-2-Clause */
#ifndef LIGHTSOUT_H
#define LIGHTSOUT_H

#include <stdint.h>

/* Point one of these at the peripheral's base address. */
typedef struct {{
{structure}
}} lightsout_registers;

#define LIGHTSOUT_WORDS_PER_ROW {WORDS_PER_ROW}u
{definitions}

#endif
"""


def _macros(register: Register) -> Iterator[str]:
    prefix = f"#define LIGHTSOUT_{register.name.upper()}"
    yield f"/* {register.name} ({register.access}). {register.words}".rstrip() + " */"
    yield f"{prefix}_OFFSET 0x{register.offset:03X}u"
    for name, field in register.fields.items():
        yield f"{prefix}_{name.upper()}_MASK 0x{field.mask:08X}u /* {field.words} */"
        yield f"{prefix}_{name.upper()}_SHIFT {field.low}"
        for meaning, value in field.values.items():
            yield f"{prefix}_{name.upper()}_{meaning.upper()} 0x{value:X}u"
