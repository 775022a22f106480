"""Our core in each form that is proven."""

from dataclasses import astuple

from lightsout.design import export
from lightsout.design.core import LightsOut
from lightsout.design.pins import to_rtlil
from lightsout.design.shape import check_shape
from lightsout.formal.puzzle import Puzzle
from lightsout.toolchain import ice40, yosys
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.netlist import Netlist


def check_puzzle(puzzle: Puzzle) -> Puzzle:
    """Refuse a puzzle for which there is no core."""
    try:
        check_shape(*astuple(puzzle))
    except ValueError as error:
        raise Refused(str(error)) from None
    return puzzle


def core_for(puzzle: Puzzle) -> LightsOut:
    return LightsOut(*astuple(check_puzzle(puzzle)))


def verilog(core: LightsOut) -> str:
    """The file that `lightsout export` writes."""
    module = yosys.verilog_of_rtlil(to_rtlil(core, "lights_out"))
    # Yosys leaves it to Verilog's rules to widen operands, which Verilator would remark on.
    lint = "/* verilator lint_{} WIDTH */\n"
    return f"{export.header(core)}\n{lint.format('off')}{module}{lint.format('on')}"


def elaborated(core: LightsOut) -> Netlist:
    """The gates as Amaranth gives them."""
    return yosys.gates_of_rtlil(to_rtlil(core, "lights_out"))


def exported(core: LightsOut) -> Netlist:
    """The exported Verilog, read back in."""
    return yosys.gates_of_verilog(verilog(core))


def synthesised(core: LightsOut) -> Netlist:
    """The exported Verilog after `synth_ice40`."""
    return ice40.gates(ice40.synthesise(verilog(core)))
