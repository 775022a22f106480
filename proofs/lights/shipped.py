"""What ships is what is proven: the theorems of `answer.py` hold for the Verilog and the FPGA.

They name nothing inside the core, so they apply to any netlist. With `timing` and `gaps` they fix
every output in every cycle, and so cover the handshake too.
"""

from lightsout.design.export import netlists
from lightsout.proofs.lights import theorems
from lightsout.proofs.lights.answer import THEOREMS
from lightsout.proofs.standalone import run_as_script

JOBS = [
    theorems.job("verilog", "The exported Verilog", THEOREMS, netlists.exported, slow=True),
    theorems.job(
        "ice40", "The netlist after synth_ice40", THEOREMS, netlists.synthesised, slow=True
    ),
]

if __name__ == "__main__":
    run_as_script(__file__)
