"""Reads a SystemVerilog module's assertions as gates, so that a proof can be about them."""

from lightsout.toolchain import yosys
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.gates.netlist import Builder, Netlist
from lightsout.toolchain.gates.reader import read_module, top_module

# A register keeps even the bits that nothing reads, or it would lose its name.
_SCRIPT = f"""
    read_slang -j 1 in.sv; setattr -unset init; setattr -set keep 1 t:$dff %co:+[Q] w:* %i
    {yosys.TO_GATES}; write_json out"""


def gates_of_assertions(systemverilog: str) -> Netlist:
    """The module with an output for each assertion, under its name: 1 in a cycle where it fails."""
    module = top_module(yosys.run(_SCRIPT, {"in.sv": systemverilog}))
    checks = {name: cell for name, cell in module["cells"].items() if cell["type"] == "$check"}
    for name, cell in checks.items():
        pins, settings = cell["connections"], cell["parameters"]
        on_the_clock = pins["TRG"] == module["ports"]["clk"]["bits"]
        if not on_the_clock or (settings["FLAVOR"], settings["TRG_POLARITY"]) != ("assert", "1"):
            raise Refused(f"{name} is not an assertion on the rising edge of clk")
        module["ports"][name] = {"direction": "output", "bits": pins["EN"] + pins["A"]}
        del module["cells"][name]

    netlist, builder = read_module(module, "clk"), Builder()
    inputs = {name: builder.input(name, len(word)) for name, word in netlist.inputs.items()}
    outputs = builder.place(netlist, inputs)
    return builder.finish({name: [outputs[name][0] & ~outputs[name][1]] for name in checks})
