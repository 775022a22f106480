"""Drives a core through its registers."""

import contextlib
import time
from collections.abc import Iterator, Sequence

from lightsout.design.bus import register_map as regs
from lightsout.design.bus.register_map import Identity
from lightsout.design.link import frames
from lightsout.host import link
from lightsout.host.link import Link, Request, reading, writing
from lightsout.solvers.answer import Answer
from lightsout.toolchain.errors import Refused, ToolError

_MOST_CYCLES = 2**32 - 2  # the counter stops at the next


class Device:
    """The peripheral whose registers begin at the word `base`."""

    def __init__(self, path: str, bus: Link, base: int, identity: Identity) -> None:
        self.path, self._bus, self._base, self.identity = path, bus, base, identity

    def count(self, cells: Sequence[int], max_cycles: int, count: int) -> Answer:
        """As `solve`, with the second solution, and their number up to `count`."""
        first = self.solve(cells, max_cycles)
        if count == 1 or first.key is None:
            return first
        last = second = self.solve(cells, max_cycles, skip=1)
        if count > 2 and second.key is not None:
            last = self.solve(cells, max_cycles, skip=count - 1)
        return last if last.cycles is None else last._replace(key=first.key, other=second.key)

    def solve(self, cells: Sequence[int], max_cycles: int, skip: int = 0) -> Answer:
        """Cells go row by row from the top left. Nothing is checked against the puzzle's rules.

        A core that enumerates passes over `skip` solutions, and counts them.
        """
        limit = min(max_cycles, _MOST_CYCLES)
        # A busy core ignores a puzzle. An earlier host may have left it so, or the link may be
        # repeating these steps.
        status, cycles, words = self._wait(
            limit, self._control(abort=1), self._loading(cells), self._control(start=1, skip=skip)
        )
        if cycles > limit:
            self._bus.run(self._control(abort=1))
            return Answer(None, None)
        if status["result"] == regs.RESULTS["solved"]:
            return Answer(cycles, self._answer(words), solutions=skip + 1)
        if status["result"] == regs.RESULTS["no_solution"]:
            return Answer(cycles, None, solutions=skip - status["to_skip"])
        raise ToolError(f"{self.path} forgot the puzzle; the board may have been reset")

    def _control(self, **bits: int) -> list[Request]:
        return [writing(self._base + regs.CONTROL.address, regs.CONTROL.pack(**bits))]

    def _wait(
        self, max_cycles: int, *first: list[Request]
    ) -> tuple[dict[str, int], int, list[int]]:
        """The status, the cycles and the answer's words, once the core is done or past the limit.

        Most puzzles are solved before the next request has arrived, so the `first` steps and the
        first look at the outcome share a round trip.
        """
        look = (  # in this order, so that the rest is final if the status is
            [reading(self._base + regs.STATUS.address)],
            [reading(self._base + regs.CYCLES.address)],
            [reading(address) for address, _, _ in self._places(regs.ANSWER)],
        )
        *_, [word], [cycles], answer = self._bus.run(*first, *look)
        before, moved = 0, time.monotonic()
        while (status := regs.STATUS.unpack(word))["busy"] and cycles <= max_cycles:
            if cycles != before:
                before, moved = cycles, time.monotonic()
            elif time.monotonic() - moved > link.PATIENCE:
                raise ToolError(f"the core on {self.path} is busy, and makes no progress")
            [word], [cycles], answer = self._bus.run(*look)
        return status, cycles, answer

    def _places(self, register: regs.Register) -> list[tuple[int, int, int]]:
        """Each word's address, its row, and the lowest of that row's bits that it holds."""
        return [
            (self._base + register.address + place, row, bits.start)
            for row in range(self.identity.rows)
            for place, bits in self.identity.places(row).items()
        ]

    def _loading(self, cells: Sequence[int]) -> list[Request]:
        rows = [0] * self.identity.rows
        for number, cell in enumerate(cells):
            row = number // self.identity.cols
            rows[row] = rows[row] << self.identity.cell_bits | cell
        places = self._places(regs.PUZZLE)
        return [writing(at, rows[row] >> low & 0xFFFFFFFF) for at, row, low in places]

    def _answer(self, words: Sequence[int]) -> list[int]:
        places, rows = self._places(regs.ANSWER), [0] * self.identity.rows
        for (_, row, low), word in zip(places, words, strict=True):
            rows[row] |= word << low
        bits, columns = self.identity.cell_bits, range(self.identity.cols)[::-1]
        return [row >> bits * column & (1 << bits) - 1 for row in rows for column in columns]


@contextlib.contextmanager
def opened(path: str, wanted: Sequence[Identity]) -> Iterator[list[Device]]:
    """A core for each that is wanted. Whether it finds the fewest presses does not matter."""
    with link.opened(path) as bus:
        by_name = {str(device.identity): device for device in _devices(path, bus)}
        for identity in wanted:
            if str(identity) not in by_name:
                held = " and ".join(by_name) or "no core that this version knows"
                raise Refused(f"{path} has no core for {identity}: it holds {held}")
        yield [by_name[str(identity)] for identity in wanted]


def _devices(path: str, bus: Link) -> Iterator[Device]:
    for base in range(0, 2**frames.ADDRESS_WIDTH, 2**regs.ADDRESS_WIDTH):
        [[id, shape]] = bus.run([reading(base + each.address) for each in (regs.ID, regs.SHAPE)])
        if regs.ID.unpack(id)["magic"] != regs.MAGIC:
            return
        yield Device(path, bus, base, Identity.unpack(id, shape))
