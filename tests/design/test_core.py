# amaranth: UnusedElaboratable=no
"""The core in Amaranth's own simulator, which shares nothing with the proofs' netlist path."""

import random

import numpy as np
import pytest
from amaranth.sim import Simulator

import oracle
from lightsout.design import LightsOut


def answers(core, boards):
    """Send each board, and return its key or None."""
    found = []

    async def bench(ctx):
        for board in boards:
            for row in board:
                assert ctx.get(core.ready)
                ctx.set(core.valid, 1)
                ctx.set(core.board_row, int("".join(map(str, row)), 2 * core.states - 2))
                await ctx.tick()
            for _ in range(core.latency - 1):
                assert not ctx.get(core.done)
                await ctx.tick()
            assert ctx.get(core.done)
            key = [] if ctx.get(core.solvable) else None
            await ctx.tick()
            while ctx.get(core.key_valid):
                key.append(
                    np.base_repr(ctx.get(core.key_row), 2 * core.states - 2).zfill(core.cols)
                )
                await ctx.tick()
            found.append(key and oracle.grid(key))

    simulator = Simulator(core)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return found


@pytest.mark.parametrize("states, fewest", [(2, False), (3, False), (2, True), (3, True)])
@pytest.mark.parametrize("rows, cols", [(5, 5), (1, 1), (1, 2), (2, 1), (2, 3), (4, 4), (7, 3)])
def test_answers_agree_with_brute_force(rows, cols, states, fewest):
    rng = random.Random(0)
    grids = [[rng.choices(range(states), k=cols) for _ in range(rows)] for _ in range(6)]
    boards = grids + [oracle.after([[0] * cols] * rows, key, states) for key in grids]
    core = LightsOut(rows, cols, states, fewest)
    assert core.latency <= rows * cols
    for board, key in zip(boards, answers(core, boards), strict=True):
        keys = list(oracle.keys(board, states))
        assert key in (keys or [None])
        if fewest and keys:
            assert np.sum(key) == min(map(np.sum, keys))


def test_latencies():
    assert LightsOut(32, 32, states=3).latency == 1
    assert LightsOut(fewest=True).latency == 3
    assert LightsOut(states=3, fewest=True).latency == 15


@pytest.mark.parametrize("rows", [0, 33, 2.0, "5", True])
def test_a_bad_size_is_quoted(rows):
    with pytest.raises(ValueError, match=f"rows .* not {rows!r}"):
        LightsOut(rows=rows)
