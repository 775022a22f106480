"""Puts the peripheral behind an amaranth-soc decoder, and reads its first register."""

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.sim import Simulator, SimulatorContext
from amaranth_soc import wishbone
from amaranth_soc.memory import MemoryMap

from lightsout.design import LightsOut, Peripheral

BASE = 0x1000

m = Module()
m.submodules.decoder = decoder = wishbone.Decoder(addr_width=30, data_width=32, granularity=8)
m.submodules.solver = solver = Peripheral(LightsOut(rows=7, cols=7))

# A decoder takes only its own kind of interface, which has the same members as ours.
bus = wishbone.Interface(addr_width=8, data_width=32, granularity=8)
bus.memory_map = MemoryMap(addr_width=10, data_width=8)
bus.memory_map.add_resource(solver, name=("registers",), size=0x400)
decoder.add(bus, name="solver", addr=BASE)
wiring.connect(m, bus, solver.wb)


async def read_the_id(ctx: SimulatorContext) -> None:
    ctx.set(decoder.bus.adr, BASE // 4)
    ctx.set(decoder.bus.cyc, 1)
    ctx.set(decoder.bus.stb, 1)
    [word] = await ctx.tick().sample(decoder.bus.dat_r).until(decoder.bus.ack)
    print(f"id {word:#x}")


simulator = Simulator(m)
simulator.add_clock(1e-8)
simulator.add_testbench(read_the_id)
simulator.run()
