"""A board without the board: its gates, simulated, behind a pseudo-terminal."""

import contextlib
import os
import select
import tty
from collections.abc import Iterator
from typing import NoReturn

import numpy as np

from lightsout.design.fpga.boards import BOARDS
from lightsout.design.fpga.system import System
from lightsout.design.link.uart import SMALLEST_DIVISOR
from lightsout.design.pins import to_rtlil
from lightsout.toolchain import cache, yosys
from lightsout.toolchain.gates.simulator import ALL, Simulator

_DIVISOR = SMALLEST_DIVISOR
_BURST = 32  # the bytes that are simulated at a time


def compiled(system: System) -> Simulator:
    return Simulator(yosys.gates_to_simulate(to_rtlil(system, "system")), lazy=True)


def simulator(board: str) -> Simulator:
    """A board's gates but for its console, just reset. A bit lasts as few cycles as it may."""
    cores = BOARDS[board].cores
    gates = cache.simulator(board, "host/emulator.py", lambda: compiled(System(cores(), _DIVISOR)))
    gates.run({"resetn": np.zeros(1, np.uint64)}, cycles=1)
    return gates


class Line:
    """The far end of a simulated board's `rx` and `tx` pins."""

    def __init__(self, gates: Simulator) -> None:
        self._gates, self._unread = gates, b""
        self.at_rest = False  # whether nothing can happen until more bytes come
        self.send(b"")

    def send(self, data: bytes) -> bytes:
        """Send bytes, or with none let some time pass. Returns those that come back meanwhile."""
        bits = [bit for byte in data for bit in (0, *(byte >> n & 1 for n in range(8)), 1)]
        rx = np.repeat(np.array(bits or [1] * 40, np.uint64) * ALL, _DIVISOR)[:, None]
        high = np.full((1, 1), ALL)
        tx = [self._gates.run({"resetn": high, "rx": rx[:-1]}, len(rx) - 1)["tx"]]
        before = self._gates.state()
        tx += [self._gates.run({"resetn": high, "rx": rx[-1:]}, 1)["tx"]]
        self.at_rest = before == self._gates.state()
        self._unread += (np.concatenate(tx) != 0).tobytes()
        return bytes(self._received())

    def _received(self) -> Iterator[int]:
        """Each whole byte in the levels of `tx`, sampled in the middle of its bits."""
        while (start := self._unread.find(0)) >= 0:
            levels = self._unread[start + _DIVISOR // 2 :: _DIVISOR][:10]
            if len(levels) < 10:
                return
            yield sum(level << n for n, level in enumerate(levels[1:9]))
            self._unread = self._unread[start + _DIVISOR // 2 + 9 * _DIVISOR :]
        self._unread = b""


@contextlib.contextmanager
def pseudo_terminal() -> Iterator[tuple[int, str]]:
    """Our end, and the path of the host's. That is held open, so that hosts can come and go."""
    ours, theirs = os.openpty()
    try:
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        yield ours, os.ttyname(theirs)
    finally:
        os.close(ours)
        os.close(theirs)


def serve(line: Line, terminal: int) -> NoReturn:
    while True:
        select.select([terminal], [], [], None if line.at_rest else 0)
        data = b""
        with contextlib.suppress(BlockingIOError):
            data = os.read(terminal, _BURST)
        reply = line.send(data)
        with contextlib.suppress(BlockingIOError):  # as on a wire, what nobody reads is lost
            os.write(terminal, reply)
