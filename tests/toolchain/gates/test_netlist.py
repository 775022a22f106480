import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lightsout.toolchain import smt, yosys
from lightsout.toolchain.errors import Refused
from lightsout.toolchain.gates import mutation
from lightsout.toolchain.gates.netlist import Builder
from lightsout.toolchain.gates.reader import read_json
from lightsout.toolchain.gates.simulator import Simulator
from lightsout.toolchain.gates.stepper import stepper
from lightsout.toolchain.gates.stimulus import Stimulus

OPERATIONS = [
    lambda a, b, c: ~a,
    lambda a, b, c: a & b,
    lambda a, b, c: a | b,
    lambda a, b, c: a ^ b,
    lambda a, b, c: a.ite(b, c) if hasattr(a, "ite") else a & b | ~a & c,
]


def random_logic(seed, size, signals):
    rng, signals = random.Random(seed), list(signals)
    for _ in range(size):
        signals.append(rng.choice(OPERATIONS)(*rng.choices(signals, k=3)))
    return signals


@settings(max_examples=25)
@given(st.integers(), st.sampled_from([5, 40, 1500]), st.lists(st.integers(0, 7), min_size=1))
def test_folding_and_simulation_keep_the_meaning(seed, size, words):
    builder = Builder()
    leaves = [builder.false, builder.true, *builder.input("in", 3), *builder.register("state", 3)]
    wires = random_logic(seed, size, leaves)
    builder.drive("state", wires[-3:])
    stimulus = Stimulus({"state": 5}, [{"in": word} for word in words])
    state = [-1, 0, -1]
    for ports in Simulator(builder.finish({"all": wires})).replay(stimulus):
        values = random_logic(
            seed, size, [0, -1, *(-(ports["in"] >> n & 1) for n in range(3)), *state]
        )
        assert ports["all"] == sum((value & 1) << n for n, value in enumerate(values))
        state = values[-3:]


def test_z3_finds_the_only_model(tmp_path):
    a, b, c = Builder().input("in", 3)
    assert smt.satisfy(a & ~b & (c ^ b), 60, tmp_path / "q.smt2") == {a.net, c.net}
    assert smt.satisfy((a ^ b) & a & b, 60, tmp_path / "q.smt2") is None


def test_an_x_is_a_free_input_and_an_initial_value_is_dropped():
    netlist = yosys.gates_of_verilog(
        "module m(input clk, a, output y, output reg q = 1);"
        " assign y = a ? 1'bx : 1'b0; always @(posedge clk) q <= q; endmodule"
    )
    cycles = Simulator(netlist).replay(Stimulus({}, [{"a": 1, "x": 0}, {"a": 1, "x": 1}]))
    assert [(ports["y"], ports["q"]) for ports in cycles] == [(0, 0), (1, 0)]


def test_an_unknown_cell_is_refused():
    module = {"attributes": {}, "ports": {}, "netnames": {}, "cells": {"c": {"type": "mystery"}}}
    with pytest.raises(Refused, match="mystery"):
        read_json(json.dumps({"modules": {"m": module}}))


def test_a_fault_changes_only_what_it_names():
    builder = Builder()
    a, b = builder.input("in", 2)
    both = a & b
    netlist = builder.finish({"out": [both, a ^ b]})

    def truth_table(fault):
        stimulus = Stimulus({}, [{"in": word} for word in range(4)])
        return [ports["out"] for ports in Simulator(fault.plant(netlist)).replay(stimulus)]

    assert len(mutation.faults(netlist)) == 3 * (4 + 4)
    assert truth_table(mutation.Fault(a.net, "stuck at 1")) == [2, 2, 1, 1]
    assert truth_table(mutation.Fault(a.net, "stuck at 0", both.net)) == [0, 2, 2, 0]
    assert truth_table(mutation.Fault(both.net, "inverted")) == [1, 3, 3, 0]


def test_the_core_has_at_least_500_faults(core):
    assert len(mutation.faults(core)) >= 500


@pytest.mark.parametrize("seed", range(4))
def test_a_lazy_simulator_gives_the_same_results(seed):
    builder, rng = Builder(), random.Random(seed)
    outputs, shared = {}, []
    for island in range(6):  # each rests until its input moves
        [moves], state = builder.input(f"in{island}", 1), builder.register(f"state{island}", 40)
        wires = random_logic(rng.random(), 700, [*state, *shared])[-40:]
        wires = [moves.ite(new ^ old, old) for new, old in zip(wires, state, strict=True)]
        builder.drive(f"state{island}", [moves, *wires[1:-1], state[0]])
        outputs[f"out{island}"], shared = wires[:2], [wires[5], state[7]]
    netlist = builder.finish(outputs)
    eager, lazy = Simulator(netlist), Simulator(netlist, lazy=True)
    for _ in range(2):
        cycles = [{name: int(rng.random() < 0.05) for name in netlist.inputs} for _ in range(500)]
        stimulus = Stimulus({name: rng.getrandbits(40) for name in netlist.registers}, cycles)
        assert lazy.replay(stimulus) == eager.replay(stimulus)
        assert lazy.state() == eager.state()


def test_the_stepper_agrees_with_the_simulator(core):
    rng = random.Random(0)
    power_up = {name: rng.getrandbits(len(word)) for name, word in core.registers.items()}
    cycles = [
        {"resetn": int(rng.random() < 0.95), "valid": rng.getrandbits(1), "board_row": n * n % 32}
        for n in range(500)
    ]
    expected = Simulator(core).replay(Stimulus(power_up, cycles))
    for port in ("ready", "key_row"):
        step = stepper(core, power_up, core.outputs[port][0])
        assert list(map(step, cycles)) == [cycle[port] & 1 for cycle in expected]
