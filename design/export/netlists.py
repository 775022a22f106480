"""A core's gates, at each step from its source to an FPGA. The proofs are about these."""

from amaranth.lib import wiring

from lightsout.design.export import lights
from lightsout.design.lights.core import LightsOut
from lightsout.design.pins import Pins, to_rtlil
from lightsout.toolchain import ice40, yosys
from lightsout.toolchain.gates.netlist import Builder, Netlist
from lightsout.toolchain.gates.reader import X


def elaborated(component: wiring.Component) -> Netlist:
    """The gates as Amaranth gives them."""
    return yosys.gates_of_rtlil(to_rtlil(component, "top"))


def without_x(gates: Netlist) -> Netlist:
    """The same gates with 0 for each `x`, which spares a simulator those inputs."""
    builder = Builder()
    inputs = {
        name: builder.constant(0, len(word)) if name == X else builder.input(name, len(word))
        for name, word in gates.inputs.items()
    }
    return builder.finish(builder.place(gates, inputs))


def exported(core: LightsOut) -> Netlist:
    """The exported Verilog, read back in."""
    return yosys.gates_of_verilog(lights.verilog(core))


def read_back(verilog: str, pins: Pins) -> Netlist:
    """An export's gates, with the `resetn` that the proofs know in place of its own reset pin."""
    gates, builder = yosys.gates_of_verilog(verilog, pins.clock), Builder()
    inputs = {
        name: builder.input("resetn" if name == pins.reset else name, len(word))
        for name, word in gates.inputs.items()
    }
    if pins.active_high:
        inputs[str(pins.reset)] = [~wire for wire in inputs[str(pins.reset)]]
    return builder.finish(builder.place(gates, inputs))


def synthesised(core: LightsOut) -> Netlist:
    """The exported Verilog after `synth_ice40`."""
    return ice40.gates(ice40.synthesise(lights.verilog(core)))
