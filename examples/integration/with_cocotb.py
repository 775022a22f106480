"""Solves a board over AXI-Stream, in cocotb and Icarus. It writes into the current folder."""

import subprocess
import sys
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.handle import HierarchyObject
from cocotb.triggers import ClockCycles
from cocotb_tools.runner import get_results, get_runner
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

SOLVED = 1


@cocotb.test(timeout_time=10, timeout_unit="us")
async def one_press_clears_a_cross(dut: HierarchyObject) -> None:
    Clock(dut.aclk, 10, "ns").start()
    dut.aresetn.value = dut.s_axis_tvalid.value = 0
    await ClockCycles(dut.aclk, 2)
    dut.aresetn.value = 1
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.aclk)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.aclk)

    await source.send([0b010, 0b111, 0b010])
    status, *key = await sink.recv()
    assert (status, key) == (SOLVED, [0b000, 0b010, 0b000])


if __name__ == "__main__":
    export = "export --rows 3 --cols 3 --bus axi-stream --name solver -o solver.v"
    subprocess.run([sys.executable, "-m", "lightsout", *export.split()], check=True)
    icarus = get_runner("icarus")
    icarus.build(sources=["solver.v"], hdl_toplevel="solver", timescale=("1ns", "1ps"))
    _, failures = get_results(icarus.test(Path(__file__).stem, hdl_toplevel="solver"))
    sys.exit(failures)
