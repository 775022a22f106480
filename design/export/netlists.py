"""A core's gates, at each step from its source to an FPGA. The proofs are about these."""

from amaranth.lib import wiring

from lightsout.design.export import lights
from lightsout.design.lights.core import LightsOut
from lightsout.design.pins import to_rtlil
from lightsout.toolchain import ice40, yosys
from lightsout.toolchain.gates.netlist import Netlist


def elaborated(component: wiring.Component) -> Netlist:
    """The gates as Amaranth gives them."""
    return yosys.gates_of_rtlil(to_rtlil(component, "top"))


def exported(core: LightsOut) -> Netlist:
    """The exported Verilog, read back in."""
    return yosys.gates_of_verilog(lights.verilog(core))


def synthesised(core: LightsOut) -> Netlist:
    """The exported Verilog after `synth_ice40`."""
    return ice40.gates(ice40.synthesise(lights.verilog(core)))
