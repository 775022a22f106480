"""Turns any of our components into one self-contained Verilog file."""

from amaranth.lib import wiring

from lightsout.design.pins import to_rtlil
from lightsout.toolchain import yosys


def verilog_file(component: wiring.Component, module: str, header: str) -> str:
    """The component as a module of that name, under a comment."""
    # Yosys leaves it to Verilog's rules to widen operands, which Verilator would remark on.
    lint = "/* verilator lint_{} WIDTH */\n"
    body = yosys.verilog_of_rtlil(to_rtlil(component, module))
    return f"{header}\n{lint.format('off')}{body}{lint.format('on')}"
