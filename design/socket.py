"""How the rest of the gateware holds a core: by its handshake and its reset, and nothing else."""

from typing import Any

from amaranth.hdl import Module, ResetInserter
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.handshake import Handshake


class Socket(wiring.Signature):
    """A `Handshake`, and the core's active-low `resetn`. Directions are the core's.

    1. A user holds `resetn` low whenever it has no use for the core.
    2. After it raises `resetn`, it waits for `ready`: the core may be serving someone else.
    3. A core that enumerates goes on to the next solution after each key, until it is reset.
    """

    def __init__(self, row_width: int) -> None:
        super().__init__({**Handshake(row_width).members, "resetn": In(1)})


def plug(m: Module, core: wiring.Component, socket: Any, name: str = "core") -> None:
    """Add a core to a module, in the socket of its user."""
    m.submodules[name] = ResetInserter(~socket.resetn)(core)
    for port, member in Handshake(len(core.board_row)).members.items():
        inner, outer = getattr(core, port), getattr(socket, port)
        m.d.comb += inner.eq(outer) if member.flow == In else outer.eq(inner)
    if "more" in core.signature.members:
        m.d.comb += core.more.eq(1)


class Splitter(wiring.Component):
    """Lets two users share a core. Whoever has it keeps it, until they lower their `resetn`.

    The core changes hands only in such a cycle, so each user finds it freshly reset.
    """

    def __init__(self, row_width: int) -> None:
        super().__init__({"users": Out(Socket(row_width)).array(2), "core": In(Socket(row_width))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.FSM():
            for turn, (user, other) in enumerate([self.users, self.users[::-1]]):
                with m.State(turn):
                    wiring.connect(m, wiring.flipped(user), wiring.flipped(self.core))
                    with m.If(~user.resetn & other.resetn):
                        m.next = 1 - turn
        return m
