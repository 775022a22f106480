"""The lemma about the choice among keys, proven by z3."""

import operator
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from lightsout.formal.logic import equal, every, some
from lightsout.proofs.lights.lemmas.digits import Unproven
from lightsout.toolchain import smt
from lightsout.toolchain.gates.netlist import Builder, Netlist, Op, Wire


def lanes(core: Netlist) -> list[tuple[list[int], list[int]]]:
    """The nets of each lane's candidate key and of its weight. Nothing about them is assumed."""
    found: list[tuple[list[int], list[int]]] = []
    while (candidate := core.wires.get(f"chooser.candidate{len(found)}")) is not None:
        found.append((candidate, core.wires.get(f"chooser.weight{len(found)}", [])))
    return found


def adders(core: Netlist) -> list[int]:
    """The gates that give the weights."""
    return [net for _, word in lanes(core) for net in word if core.gates[net].op is not Op.LEAF]


def prove_choice(
    core: Netlist, known: Mapping[int, int], cycles: int, flag: Mapping[int, int], deadline: float
) -> None:
    """After `cycles` cycles, `key_row` is the top row of a candidate whose weight is the least.

    The run starts with the flip-flops in `known`, and has the nets in `flag` in its last cycle.
    Every other flip-flop and input is free. So are the weights: their adders are cut out, and all
    that is kept of them is that none is more than a key can weigh.
    """
    builder = Builder()

    def free(count: int) -> list[Wire]:
        return builder.input(f"any{len(builder.netlist.inputs)}", count)

    def fixed(bits: Mapping[int, int]) -> dict[int, Wire]:
        return {net: Wire(builder, bit) for net, bit in bits.items()}

    start = fixed(known)
    state = {n: [start.get(net) or free(1)[0] for net in w] for n, w in core.registers.items()}
    cut_out = adders(core)
    tops, weights = [], []
    for cycle in range(1, cycles + 2):
        inputs = {name: free(len(word)) for name, word in core.inputs.items()}
        cut = dict(zip(cut_out, free(len(cut_out)), strict=True)) | fixed(
            flag if cycle == cycles else {}
        )
        outputs, state, nets = core.step(
            state, inputs | {"resetn": [builder.true]}, builder.false, cut
        )
        for candidate, weight in lanes(core) if cycle <= cycles else []:
            tops.append([nets[net] for net in candidate[-len(outputs["key_row"]) :]])
            weights.append([nets[net] for net in weight])

    most = min(len(lanes(core)[0][0]), 2 ** len(weights[0]) - 1)  # a press for each bit of a key
    possible = every(_at_most(weight, builder.constant(most, len(weight))) for weight in weights)
    # z3 is slow to chain comparisons, so it gets one question for each value of the least weight.
    with tempfile.TemporaryDirectory(prefix="lightsout-") as folder:
        for value in range(most + 1):
            least = builder.constant(value, len(weights[0]))
            lightest = [equal(weight, least) for weight in weights]
            given = possible & some(lightest) & every(_at_most(least, w) for w in weights)
            sent = [equal(outputs["key_row"], top) for top in tops]
            wrong = given & ~some(map(operator.and_, lightest, sent))
            if (
                smt.satisfy(wrong, Path(folder, "choice.smt2"), deadline - time.monotonic())
                is not None
            ):
                raise Unproven("the key that is chosen is not always the lightest that was weighed")


def _at_most(a: Sequence[Wire], b: Sequence[Wire]) -> Wire:
    result = a[0].builder.true
    for bit_a, bit_b in zip(a, b, strict=True):  # the highest bit that differs decides
        result = (bit_a ^ bit_b).ite(bit_b, result)
    return result
