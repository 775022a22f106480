"""Small parts of the FPGA design, in Amaranth's simulator."""

import random

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator

import oracle
from lightsout.design import LightsOut
from lightsout.design.console.games.stopwatch import Stopwatch
from lightsout.design.console.inputs.mouse import Pointer
from lightsout.design.exchange import Exchange
from lightsout.design.socket import Splitter, plug


def simulate(design, *testbenches):
    simulator = Simulator(design)
    simulator.add_clock(1e-6)
    for testbench in testbenches:
        simulator.add_testbench(testbench)
    simulator.run()


def test_two_users_of_a_core_each_get_their_own_answers():
    m, users = Module(), [Exchange(5, 5), Exchange(5, 5)]
    m.submodules += [splitter := Splitter(5), *users]
    for user, socket in zip(users, splitter.users, strict=True):
        wiring.connect(m, user.core, socket)
    plug(m, LightsOut(fewest=True), splitter.core)

    def asks(user, rng):
        async def testbench(ctx):
            for _ in range(60):
                board, key = [rng.choices((0, 1), k=5) for _ in range(5)], []
                ctx.set(user.puzzle, [int("".join(map(str, row)), 2) for row in board])
                gives_up = rng.choice([rng.randrange(15), None])
                for cycle in range(40):  # time for the other's puzzle, and then for this one
                    ctx.set(user.start, cycle == 0)
                    ctx.set(user.abort, cycle == gives_up)
                    if ctx.get(user.store):
                        key.append(f"{ctx.get(user.key_row):05b}")
                    await ctx.tick()
                    if not ctx.get(user.phase):
                        break
                if gives_up is None:
                    assert ctx.get(user.verdict) == (1 if any(oracle.keys(board)) else 2)
                if ctx.get(user.verdict) == 1:
                    assert oracle.clears(oracle.grid(key), board)
                ctx.set(user.start, 0)
                await ctx.tick().repeat(rng.randrange(1, 4))

        return testbench

    simulate(m, *(asks(user, random.Random(seed)) for seed, user in enumerate(users)))


def test_the_stopwatch_rounds_to_tenths_and_stops_at_its_limit():
    watch = Stopwatch(25_200_000)

    async def testbench(ctx):
        ctx.set(watch.clear, 1)
        await ctx.tick()
        ctx.set(watch.clear, 0)
        ctx.set(watch.runs, 1)
        for cycles in range(3000):
            assert int(f"{ctx.get(watch.reading.as_value()):x}") == round(cycles / 2.52)
            await ctx.tick()
        ctx.set(watch.reading.as_value(), 0x9999990)
        await ctx.tick().repeat(100)
        assert ctx.get(watch.reading.as_value()) == 0x9999999

    simulate(watch, testbench)


def test_the_pointer_stays_on_the_screen_and_a_held_button_clicks_once():
    pointer = Pointer()

    async def testbench(ctx):
        ctx.set(pointer.reports.valid, 1)
        for step, corner in ((255, (639, 0)), (-256, (0, 479))):
            ctx.set(pointer.reports.payload, {"dx": step, "dy": step, "left": 1})
            clicks = [(await ctx.tick().sample(pointer.left))[2] for _ in range(5)]
            assert (ctx.get(pointer.x), ctx.get(pointer.y)) == corner
            assert sum(clicks) == (step > 0)

    simulate(pointer, testbench)
