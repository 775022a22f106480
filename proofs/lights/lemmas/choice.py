"""The lemma about the choice among keys, proven by z3."""

import operator
import time
from collections.abc import Mapping

from lightsout.formal.logic import constant, equal, every, less, some
from lightsout.proofs.lights.lemmas.digits import Unproven
from lightsout.toolchain import smt
from lightsout.toolchain.gates.netlist import Netlist, Op
from lightsout.toolchain.gates.unroll import Given, Unrolling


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
    run, cut_out = Unrolling(core, known), adders(core)
    tops, weights = [], []
    for cycle in range(1, cycles + 2):
        free = dict(zip(cut_out, run.any_bits(len(cut_out)), strict=True))
        given: Given = {core.inputs["resetn"][0]: 1, **free, **(flag if cycle == cycles else {})}
        outputs, _, nets = run.step(given)
        for candidate, weight in lanes(core) if cycle <= cycles else []:
            tops.append([nets[net] for net in candidate[-len(outputs["key_row"]) :]])
            weights.append([nets[net] for net in weight])

    most = min(len(lanes(core)[0][0]), 2 ** len(weights[0]) - 1)  # a press for each bit of a key
    possible = every(~less(constant(most, weight), weight) for weight in weights)
    sent = [equal(outputs["key_row"], top) for top in tops]
    # z3 is slow to chain comparisons, so it gets one question for each value of the least weight.
    for value in range(most + 1):
        least = constant(value, weights[0])
        lightest = [equal(weight, least) for weight in weights]
        premise = possible & some(lightest) & every(~less(weight, least) for weight in weights)
        wrong = premise & ~some(map(operator.and_, lightest, sent))
        if smt.satisfy(wrong, deadline - time.monotonic()) is not None:
            raise Unproven("the key that is chosen is not always the lightest that was weighed")
