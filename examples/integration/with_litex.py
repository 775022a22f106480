"""Puts the peripheral on the bus of a LiteX SoC. It writes into the current folder."""

import subprocess
import sys

from litex.build.generic_platform import GenericPlatform, Pins
from litex.soc.integration.soc import SoCRegion
from litex.soc.integration.soc_core import SoCMini
from litex.soc.interconnect import wishbone
from migen import ClockDomain, ClockSignal, Instance, ResetSignal, Signal


def add_solver(soc: SoCMini, origin: int) -> Signal:
    """Returns the interrupt. Firmware finds the registers at SOLVER_BASE."""
    export = "export --bus wishbone --reset high --name solver -o solver.v --header lightsout.h"
    subprocess.run([sys.executable, "-m", "lightsout", *export.split()], check=True)
    soc.platform.add_source("solver.v")

    bus, irq = wishbone.Interface(data_width=32, addressing="word"), Signal()
    soc.bus.add_slave("solver", bus, SoCRegion(origin=origin, size=0x400, cached=False))
    soc.specials += Instance(
        "solver",
        i_clk=ClockSignal(),
        i_reset=ResetSignal(),
        i_wb_cyc=bus.cyc,
        i_wb_stb=bus.stb,
        i_wb_we=bus.we,
        i_wb_adr=bus.adr[:8],
        i_wb_sel=bus.sel,
        i_wb_dat_w=bus.dat_w,
        o_wb_dat_r=bus.dat_r,
        o_wb_ack=bus.ack,
        o_irq=irq,
    )
    return irq


if __name__ == "__main__":
    # In place of a board and a processor, this SoC has its clock and its bus on pins.
    host = wishbone.Interface(data_width=32, addressing="word")
    pins = [("clk", 0, Pins(1)), ("reset", 0, Pins(1)), *host.get_ios("wb")]
    platform = GenericPlatform("", pins, name="soc")
    soc = SoCMini(platform, clk_freq=50_000_000)
    soc.cd_sys = ClockDomain("sys")
    soc.comb += soc.cd_sys.clk.eq(platform.request("clk"))
    soc.comb += soc.cd_sys.rst.eq(platform.request("reset"))
    soc.comb += host.connect_to_pads(platform.request("wb"), mode="slave")
    soc.bus.add_master("host", host)

    add_solver(soc, origin=0x8000_0000)
    platform.get_verilog(soc, name="soc").write("soc.v")
