"""Follows one net cycle by cycle, for a caller whose next input depends on it.

`Simulator.step` spends far longer on getting into and out of its machine code than in it. For a
single run, plain Python is quicker.
"""

from collections.abc import Callable, Mapping
from typing import Any

from lightsout.toolchain.gates.netlist import Netlist, Op

_FORMS = {
    Op.NOT: "1 - n{}",
    Op.AND: "n{} & n{}",
    Op.OR: "n{} | n{}",
    Op.XOR: "n{} ^ n{}",
    Op.MUX: "n{1} if n{0} else n{2}",
}


def stepper(
    netlist: Netlist, power_up: Mapping[str, int], watched: int
) -> Callable[[Mapping[str, int]], int]:
    """A function that goes on for a cycle, and returns the net. An input that is left out is 0."""
    cone = netlist.cone([watched], through_registers=True)
    # The code holds only numbers of ours, and no name from the design.
    start, cycle = ["n0, n1, seen = 0, 1, None"], ["inputs = yield seen"]
    for name, word in netlist.registers.items():
        start += [f"n{net} = {power_up[name] >> bit & 1}" for bit, net in enumerate(word)]
    for number, word in enumerate(netlist.inputs.values()):
        cycle.append(f"word = inputs.get(names[{number}], 0)")
        cycle += [f"n{net} = word >> {bit} & 1" for bit, net in enumerate(word) if net in cone]
    for net in sorted(cone):
        op, operands = netlist.gates[net]
        if op:
            cycle.append(f"n{net} = {_FORMS[op].format(*operands)}")
    moves = [("seen", watched), *((f"n{q}", d) for q, d in netlist.flip_flops() if q in cone)]
    cycle.append(f"{','.join(to for to, _ in moves)} = {','.join(f'n{d}' for _, d in moves)}")
    lines = ["def run(names):", *start, "while True:", *(f" {line}" for line in cycle)]
    scope: dict[str, Any] = {}
    exec("\n ".join(lines), scope)
    run = scope["run"](list(netlist.inputs))
    next(run)
    step: Callable[[Mapping[str, int]], int] = run.send
    return step
