"""The iCEBreaker's own bitstream, read back into gates, solves boards through the real driver."""

import contextlib
import os
import random
import select
import threading

import pytest

import oracle
from helpers import json_lines, lightsout, needs
from lightsout.design.link.frames import BAUD
from lightsout.host import emulator
from lightsout.toolchain import ice40, icestorm
from lightsout.toolchain.gates.reader import X
from lightsout.toolchain.gates.simulator import Simulator

# The board's oscillator and serial port, written out here so that the build's choice is tested.
PINS, HERTZ = {"clk": ["35"], "rx": ["6"], "tx": ["9"]}, 12_000_000


@contextlib.contextmanager
def served(line):
    """The path of a pseudo-terminal with a simulated board behind it."""
    finished = threading.Event()

    def serve():
        while not finished.is_set():
            ready, _, _ = select.select([terminal], [], [], 0.05 if line.at_rest else 0)
            os.write(terminal, line.send(os.read(terminal, 32) if ready else b""))

    with emulator.pseudo_terminal() as (terminal, path):
        (thread := threading.Thread(target=serve)).start()
        try:
            yield path
        finally:
            finished.set()
            thread.join()


@pytest.mark.slow
def test_the_icebreakers_bitstream_solves_boards(tmp_path, monkeypatch):
    needs(ice40.NEXTPNR), needs(icestorm.DECODER)
    built = lightsout("build", "--board", "icebreaker", "-o", "board.bin", cwd=tmp_path)
    assert built.returncode == 0
    gates = icestorm.gates(tmp_path / "board.bin", "sg48", PINS)
    assert not set(gates.inputs.get(X, [])) & gates.cone(
        gates.outputs["tx"], through_registers=True
    )

    # As on the chip, every flip-flop starts at 0, and the design's own timer resets it.
    monkeypatch.setattr(emulator, "_DIVISOR", round(HERTZ / BAUD))
    line = emulator.Line(Simulator(gates))

    # Three boards in four have no key, so half of these are made from one.
    draw, dark = random.Random(1), [[0] * 5] * 5
    grids = [[[draw.randrange(2) for _ in range(5)] for _ in range(5)] for _ in range(20)]
    boards = grids[:10] + [oracle.after(dark, key) for key in grids[10:]]
    text = "\n\n".join("\n".join("".join(map(str, row)) for row in board) for board in boards)
    with served(line) as port:
        done = lightsout("solve", "-", "--device", port, "--json", cwd=tmp_path, stdin=text)

    assert done.returncode == 1, done.stderr  # some have no solution
    for board, answer in zip(boards, json_lines(done), strict=True):
        keys = list(oracle.keys(board))
        assert answer["solvable"] == bool(keys)
        if keys:
            assert oracle.grid(answer["key"]) in keys
            assert answer["presses"] == min(sum(map(sum, key)) for key in keys)
