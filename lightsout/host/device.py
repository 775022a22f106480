"""Drives a core through its registers."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from lightsout.design.bus import register_map as regs
from lightsout.design.bus.register_map import Identity
from lightsout.design.link import frames
from lightsout.host import link
from lightsout.host.link import Link
from lightsout.solvers.answer import Answer
from lightsout.toolchain.errors import Refused, ToolError

_MOST_CYCLES = 2**32 - 2  # the counter stops at the next


class Device:
    """The peripheral whose registers begin at the word `base`."""

    def __init__(self, path: str, bus: Link, base: int, identity: Identity) -> None:
        self.path, self._bus, self._base, self.identity = path, bus, base, identity

    def solve(self, cells: Sequence[int], max_cycles: int) -> Answer:
        """Cells go row by row from the top left. Nothing is checked against the puzzle's rules."""
        self._bus.write(self._words(cells))
        self._control(start=1)
        limit = min(max_cycles, _MOST_CYCLES)
        result, cycles = self._wait(limit)
        if cycles > limit:
            self.abort()
            return Answer(None, None)
        if result == regs.RESULTS["solved"]:
            return Answer(cycles, self._answer())
        if result == regs.RESULTS["no_solution"]:
            return Answer(cycles, None)
        raise ToolError(f"{self.path} forgot the puzzle; the board may have been reset")

    def abort(self) -> None:
        self._control(abort=1)

    def _control(self, **bits: int) -> None:
        self._bus.write({self._base + regs.CONTROL.address: regs.CONTROL.pack(**bits)})

    def _wait(self, max_cycles: int) -> tuple[int, int]:
        """The result and the cycles, once the core is done or past the limit."""
        before, moved = 0, time.monotonic()
        while True:
            # In this order, so that the cycles are final if the status is.
            status, cycles = regs.STATUS.unpack(self._read(regs.STATUS)), self._read(regs.CYCLES)
            if not status["busy"] or cycles > max_cycles:
                return status["result"], cycles
            if cycles != before:
                before, moved = cycles, time.monotonic()
            elif time.monotonic() - moved > link.PATIENCE:
                raise ToolError(f"the core on {self.path} is busy, and makes no progress")

    def _read(self, register: regs.Register) -> int:
        return self._bus.read([self._base + register.address])[0]

    def _places(self, register: regs.Register) -> list[tuple[int, int, int]]:
        """Each word's address, its row, and the lowest of that row's bits that it holds."""
        return [
            (self._base + register.address + place, row, bits.start)
            for row in range(self.identity.rows)
            for place, bits in self.identity.places(row).items()
        ]

    def _words(self, cells: Sequence[int]) -> dict[int, int]:
        rows = [0] * self.identity.rows
        for number, cell in enumerate(cells):
            row = number // self.identity.cols
            rows[row] = rows[row] << self.identity.cell_bits | cell
        return {at: rows[row] >> low & 0xFFFFFFFF for at, row, low in self._places(regs.PUZZLE)}

    def _answer(self) -> list[int]:
        places, rows = self._places(regs.ANSWER), [0] * self.identity.rows
        words = self._bus.read([address for address, _, _ in places])
        for (_, row, low), word in zip(places, words, strict=True):
            rows[row] |= word << low
        bits, columns = self.identity.cell_bits, range(self.identity.cols)[::-1]
        return [row >> bits * column & (1 << bits) - 1 for row in rows for column in columns]


@contextlib.contextmanager
def opened(path: str, wanted: Sequence[Identity]) -> Iterator[list[Device]]:
    """An idle core for each that is wanted. Whether it finds the fewest presses does not matter."""
    with link.opened(path) as bus:
        found = list(_devices(path, bus))
        by_name = {str(device.identity): device for device in found}
        for identity in wanted:
            if str(identity) not in by_name:
                held = " and ".join(by_name) or "no core that this version knows"
                raise Refused(f"{path} has no core for {identity}: it holds {held}")
        for device in found:
            device.abort()  # an earlier host may have left it busy
        yield [by_name[str(identity)] for identity in wanted]


def _devices(path: str, bus: Link) -> Iterator[Device]:
    for base in range(0, 2**frames.ADDRESS_WIDTH, 2**regs.ADDRESS_WIDTH):
        id, shape = bus.read([base + regs.ID.address, base + regs.SHAPE.address])
        if regs.ID.unpack(id)["magic"] != regs.MAGIC:
            return
        yield Device(path, bus, base, Identity.unpack(id, shape))
