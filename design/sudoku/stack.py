"""A stack in block RAM."""

from amaranth.hdl import Module, ShapeLike, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out


class Stack(wiring.Component):
    """Holds up to `capacity` entries. The newest is in the register `top`, and the rest in RAM.

    The RAM needs a cycle to read, so a `pop` must not come in the cycle after a `push` or another
    `pop`. Nothing guards against overflow: the proofs show that the core never causes one.
    """

    def __init__(self, shape: ShapeLike, capacity: int) -> None:
        self.shape, self.capacity = shape, capacity
        super().__init__(
            {
                "push": In(1),  # add `entry`
                "replace": In(1),  # put `entry` in place of the newest
                "pop": In(1),  # drop the newest; this wins over `replace`
                "clear": In(1),  # drop all
                "entry": In(shape),  # for `push` and `replace`
                "top": Out(shape),  # the newest entry
                "depth": Out(range(capacity + 1)),  # how many entries there are
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # The oldest entry is at address 1. A push onto the empty stack leaves junk at address 0.
        m.submodules.ram = ram = Memory(shape=self.shape, depth=self.capacity, init=[])
        write, newest = ram.write_port(), Signal(self.shape, reset_less=True, name="newest")
        # The proofs use this name. From Python 3.13, Amaranth sees none in `a, b = ...`.
        read = ram.read_port()
        m.d.comb += [write.addr.eq(self.depth), write.data.eq(newest), write.en.eq(self.push)]
        m.d.comb += [read.addr.eq(self.depth - 1), self.top.eq(newest)]

        with m.If(self.pop):
            m.d.sync += [newest.eq(read.data), self.depth.eq(self.depth - 1)]
        with m.Elif(self.push | self.replace):
            m.d.sync += newest.eq(self.entry)
        with m.If(self.push):
            m.d.sync += self.depth.eq(self.depth + 1)
        with m.If(self.clear):
            m.d.sync += self.depth.eq(0)
        return m
