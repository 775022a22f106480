"""Our cores in each form that is proven."""

from dataclasses import astuple

from lightsout.design.bus.peripheral import Core, Peripheral, identity
from lightsout.design.export import bus as bus_export
from lightsout.design.export import lights
from lightsout.design.export import sudoku as sudoku_export
from lightsout.design.lights.core import LightsOut
from lightsout.design.lights.shape import check_shape
from lightsout.design.pins import to_rtlil
from lightsout.design.sudoku.core import Sudoku
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.toolchain import ice40, yosys
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.gates.netlist import Netlist


def check_puzzle(puzzle: Puzzle) -> Puzzle:
    """Refuse a puzzle for which there is no core."""
    try:
        check_shape(*astuple(puzzle))
    except ValueError as error:
        raise Refused(str(error)) from None
    return puzzle


def core_for(puzzle: Puzzle) -> LightsOut:
    return LightsOut(*astuple(check_puzzle(puzzle)))


def verilog(core: Core) -> str:
    """The file that `lightsout export` or `lightsout sudoku export` writes."""
    header = sudoku_export.header(core.box) if isinstance(core, Sudoku) else lights.header(core)
    return _file(header, _rtlil(core))


def peripheral_verilog(core: Core) -> str:
    """The file that either writes with `--bus wishbone`."""
    name = f"{_name(core)}_wishbone"
    return _file(bus_export.header(name, identity(core)), to_rtlil(Peripheral(core), name))


def _file(header: str, rtlil: str) -> str:
    # Yosys leaves it to Verilog's rules to widen operands, which Verilator would remark on.
    lint = "/* verilator lint_{} WIDTH */\n"
    return f"{header}\n{lint.format('off')}{yosys.verilog_of_rtlil(rtlil)}{lint.format('on')}"


def _name(core: Core) -> str:
    return "sudoku" if isinstance(core, Sudoku) else "lights_out"


def _rtlil(core: Core) -> str:
    return to_rtlil(core, _name(core))


def elaborated(core: Core) -> Netlist:
    """The gates as Amaranth gives them."""
    return yosys.gates_of_rtlil(_rtlil(core))


def exported(core: Core) -> Netlist:
    """The exported Verilog, read back in."""
    return yosys.gates_of_verilog(verilog(core))


def synthesised(core: LightsOut) -> Netlist:
    """The exported Verilog after `synth_ice40`."""
    return ice40.gates(ice40.synthesise(verilog(core)))
