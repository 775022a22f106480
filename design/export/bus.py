"""A core behind a bus as a Verilog file, and the register map for it and for the manual."""

from collections.abc import Iterator

from lightsout.design.bus.axi_lite import AxiLitePeripheral
from lightsout.design.bus.axi_stream import AxiStreams
from lightsout.design.bus.peripheral import Core, Peripheral, identity
from lightsout.design.bus.register_map import REGISTERS, Register
from lightsout.design.export.form import Form
from lightsout.design.export.verilog import verilog_file
from lightsout.design.sudoku.core import Sudoku

WRAPPERS = {"wishbone": Peripheral, "axi-lite": AxiLitePeripheral, "axi-stream": AxiStreams}

# What each bus is called, and its ports.
_BUSES = {
    "wishbone": (
        "a Wishbone B4 classic peripheral",
        """\
//   wb_cyc     in          a request stands while this and wb_stb are high
//   wb_stb     in
//   wb_we      in          the request is a write
//   wb_adr     in  [7:0]   counts words: connect bits 9:2 of a byte address
//   wb_sel     in  [3:0]   the bytes to write
//   wb_dat_w   in  [31:0]
//   wb_dat_r   out [31:0]  with wb_ack
//   wb_ack     out         high in a request's second cycle
//   irq        out         a level, active high""",
    ),
    "axi-lite": (
        "an AXI4-Lite peripheral",
        """\
//   s_axil_*               the five channels, with 10 bits of byte address and 32 of data.
//                          Every reply is OKAY, and awprot and arprot are ignored.
//   irq        out         a level, active high""",
    ),
    "axi-stream": (
        "a stage of an AXI4-Stream",
        """\
//   s_axis_*               a packet is one puzzle, with a row in the low bits of each beat
//   m_axis_*               a packet for each: a status beat, and the key's rows if that is 1.
//                          1 is solved, 2 no solution, and 3 a packet of the wrong length.""",
    ),
}


def verilog(core: Core, form: Form) -> str:
    """The file that either export writes with `--bus`."""
    module = form.module("sudoku" if isinstance(core, Sudoku) else "lights_out")
    component = WRAPPERS[str(form.bus)](core)
    return verilog_file(component, module, form.pins, _header(core, module, form))


def _header(core: Core, module: str, form: Form) -> str:
    """A Verilog comment that tells the module's user all that they need."""
    (kind, ports), shape = _BUSES[str(form.bus)], identity(core)
    table = "".join(f"//   {a}  {b:11} {c:17} {d:6} {e}\n" for a, c, b, d, e in _rows())
    return f"""\
// {module}: solves {str(shape).replace("×", "x")}, as {kind}.
// Written by lightsout. SPDX-License-Identifier: BSD-2-Clause
//
{form.pins_described()}
{ports}
//
// Rows go top first, and a row's leftmost cell has the top bits of its {shape.row_width}.
""" + ("" if form.bus == "axi-stream" else f"//\n{table}")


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
