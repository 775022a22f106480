"""Writes a run of a netlist as a VCD file, with the designer's own signal names."""

import re
from pathlib import Path

from vcd import VCDWriter

from lightsout.toolchain.gates.netlist import Netlist
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stimulus import Stimulus


def write_vcd(
    path: Path, netlist: Netlist, stimulus: Stimulus, top: str = "lights_out", clock: str = "clk"
) -> None:
    """Each cycle lasts 10 ns, and starts with the rising edge that ends the one before."""
    signals = {name: word for name, word in (netlist.outputs | netlist.wires).items() if word}
    cycles = Simulator(netlist.probing(signals)).replay(stimulus)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8") as file, VCDWriter(file, "1 ns", date="") as writer:
        variables = {}
        for name, word in ({clock: [0]} | signals).items():
            *scope, leaf = re.sub(r"\s", "_", f"{top}.{name}").split(".")
            variables[name] = writer.register_var(scope, leaf, "wire", size=len(word))
        for number, values in enumerate(cycles):
            for name, variable in variables.items():
                writer.change(variable, 10 * number, 1 if name == clock else values[name])
            writer.change(variables[clock], 10 * number + 5, 0)
        writer.flush(10 * len(cycles))
