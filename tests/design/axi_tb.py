"""cocotb benches in which cocotbext-axi drives an export, with every channel stalling at random.

PUZZLE holds the kind, the rows, the columns and the bits of a cell, as JSON.
"""

import itertools
import json
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import (
    AxiLiteBus,
    AxiLiteMaster,
    AxiResp,
    AxiStreamBus,
    AxiStreamSink,
    AxiStreamSource,
)

import oracle
import sudoku_oracle

KIND, ROWS, COLS, BITS = json.loads(os.environ["PUZZLE"])
SOLVED, NO_SOLUTION, WRONG_LENGTH = 1, 2, 3
rng = random.Random(0)


def boards():
    """Half are solvable by their making. The rest are left to chance."""
    states, dark = BITS + 1, [[0] * COLS] * ROWS
    for n in range(12):
        grid = [rng.choices(range(states), k=COLS) for _ in range(ROWS)]
        yield oracle.after(dark, grid, states) if n % 2 else grid


def sudokus():
    """Easy ones, as Icarus is slow. Every other one has a clue changed."""
    solved = sudoku_oracle.SOLVED if ROWS == 9 else "1234341221434321"
    for n in range(3 if ROWS == 9 else 12):
        cells = [int(digit) * (rng.random() < (0.8 if ROWS == 9 else 0.3)) for digit in solved]
        if n % 2:
            cells[0] = int(solved[0]) + 1
        yield [cells[r * COLS : (r + 1) * COLS] for r in range(ROWS)]


PUZZLES = list(sudokus() if KIND == "sudoku" else boards())


def packed(grid):
    return [int("".join(f"{cell:0{BITS}b}" for cell in row), 2) for row in grid]


def judge(puzzle, status, rows):
    key = [[row >> BITS * n & 2**BITS - 1 for n in reversed(range(COLS))] for row in rows]
    assert packed(key) == rows, "the unused bits are not 0"
    if status != SOLVED:
        assert (status, rows) == (NO_SOLUTION, [])
    if KIND == "sudoku":
        clues, cells = (list(itertools.chain(*grid)) for grid in (puzzle, key))
        assert (status == SOLVED) == sudoku_oracle.solvable(clues)
        assert status != SOLVED or sudoku_oracle.is_solution(cells, clues)
    else:
        assert (status == SOLVED) == any(oracle.keys(puzzle, BITS + 1))
        assert status != SOLVED or oracle.clears(key, puzzle, BITS + 1)


def stalls():
    """Mostly short, but some outlast a whole key."""
    while True:
        yield from [True] * rng.choice((0, 1, 1, 2, 3, 12)) + [False] * rng.randint(1, 4)


async def reset(dut, *valids):
    """For just one cycle."""
    for signal in (dut.aresetn, *valids):
        signal.value = 0
    Clock(dut.aclk, 10, "ns").start(start_high=False)
    await RisingEdge(dut.aclk)
    dut.aresetn.value = 1
    await RisingEdge(dut.aclk)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def axi_stream(dut):
    await reset(dut, dut.s_axis_tvalid)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.aclk, byte_lanes=1)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.aclk, byte_lanes=1)
    for channel in (source, sink):
        channel.set_pause_generator(stalls())

    # All are queued at once, so that the source presses on while an answer waits.
    packets = list(PUZZLES)
    for length, good in zip((1, ROWS - 1, ROWS + 1, 2 * ROWS), itertools.cycle(PUZZLES)):
        packets += [(2 * PUZZLES[-1])[:length], good]
    width = COLS * BITS
    for packet in packets:
        junk = [rng.getrandbits(len(dut.s_axis_tdata) - width) << width for _ in packet]
        await source.send([row | bits for row, bits in zip(packed(packet), junk, strict=True)])

    statuses = set()
    for packet in packets:
        status, *rows = await sink.recv()
        statuses.add(status)
        if len(packet) == ROWS:
            judge(packet, status, rows)
        else:
            assert (status, rows) == (WRONG_LENGTH, [])
    assert statuses == {SOLVED, NO_SOLUTION, WRONG_LENGTH}
    await ClockCycles(dut.aclk, 40)
    assert sink.empty() and sink.idle()


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def axi_lite(dut):
    await reset(dut, dut.s_axil_awvalid, dut.s_axil_wvalid, dut.s_axil_arvalid)
    host = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axil"), dut.aclk)
    writes, reads = host.write_if, host.read_if
    for channel in (writes.aw_channel, writes.w_channel, writes.b_channel):
        channel.set_pause_generator(stalls())
    for channel in (reads.ar_channel, reads.r_channel):
        channel.set_pause_generator(stalls())

    async def write(address, data):
        assert (await host.write(address, data)).resp == AxiResp.OKAY

    async def read(address, length=4):
        reply = await host.read(address, length)
        assert reply.resp == AxiResp.OKAY
        return int.from_bytes(reply.data, "little")

    # The offsets are the manual's, and not imported: a change to them must show here.
    await write(0x014, b"\1")
    statuses = set()
    for puzzle in PUZZLES:
        # Cut after a row's first byte, so that strobes matter. Reads go on beside the writes.
        data = b"".join(row.to_bytes(8, "little") for row in packed(puzzle))
        cut = 8 * rng.randrange(ROWS) + 1
        halves = [write(0x100, data[:cut]), write(0x100 + cut, data[cut:])]
        tasks = [cocotb.start_soon(half) for half in halves]
        while not all(task.done() for task in tasks):
            assert await read(0x004) == ROWS | COLS << 8 | BITS << 16
        await write(0x008, b"\1")
        while (status := await read(0x00C)) & 4:
            pass
        assert dut.irq.value == 1
        statuses.add(status)
        rows = [await read(0x200 + 8 * n, 8) for n in range(ROWS)]
        judge(puzzle, status, rows if status == SOLVED or any(rows) else [])
        await write(0x018, b"\1")
        assert dut.irq.value == 0
    assert statuses == {SOLVED, NO_SOLUTION}
