# amaranth: UnusedElaboratable=no
"""The core in Amaranth's own simulator, which shares nothing with the proofs' netlist path."""

import random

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
                ctx.set(core.board_row, int("".join(map(str, row)), 2))
                await ctx.tick()
            assert ctx.get(core.done)
            key = [] if ctx.get(core.solvable) else None
            await ctx.tick()
            while ctx.get(core.key_valid):
                key.append(f"{ctx.get(core.key_row):0{core.cols}b}")
                await ctx.tick()
            found.append(key and oracle.grid(key))

    simulator = Simulator(core)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return found


@pytest.mark.parametrize("rows, cols", [(5, 5), (1, 1), (1, 2), (2, 1), (2, 3), (4, 4), (7, 3)])
def test_answers_agree_with_brute_force(rows, cols):
    rng = random.Random(0)
    grids = [[rng.choices((0, 1), k=cols) for _ in range(rows)] for _ in range(20)]
    boards = grids + [oracle.after([[0] * cols] * rows, key) for key in grids]
    for board, key in zip(boards, answers(LightsOut(rows, cols), boards), strict=True):
        assert key in (list(oracle.keys(board)) or [None])


@pytest.mark.parametrize("rows", [0, 33, 2.0, "5", True])
def test_a_bad_size_is_quoted(rows):
    with pytest.raises(ValueError, match=f"rows .* not {rows!r}"):
        LightsOut(rows=rows)
