"""A core behind two streams, whose answer can be held back."""

import enum

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.peripheral import Core, identity
from lightsout.design.socket import Socket, plug


class Status(enum.Enum):
    SOLVED = 1
    NO_SOLUTION = 2
    WRONG_LENGTH = 3


class Phase(enum.Enum):
    RECEIVE = 0  # rows go straight to the core
    DISCARD = 1  # the packet is too long, and its end is awaited
    WAIT = 2  # for the core's `done`
    COLLECT = 3  # the core sends its key, which it cannot hold back
    REPORT = 4  # the status beat is offered
    SEND = 5  # the key's rows are


def _beats(width: int) -> stream.Signature:
    return stream.Signature(data.StructLayout({"data": width, "last": 1}))


class Streams(wiring.Component):
    """Gives any of the cores an input stream `i` and an output stream `o`, with back-pressure.

    A *beat* is one transfer, and a *packet* is the beats up to one with `last` high.

    1. A packet on `i` is one puzzle, with a row in each beat's `data`, top row first.
    2. Each gets one packet on `o`: a `Status` beat and, if that is `SOLVED`, the key's rows.
    3. A packet with too few or too many beats gets `WRONG_LENGTH`, and does no other harm.
    4. The next packet is taken once that answer is out. No output follows an input within a cycle.
    """

    def __init__(self, core: Core) -> None:
        self._core, self._rows, width = core, identity(core).rows, len(core.board_row)
        self._phase = Signal(Phase, name="phase")
        self._row = Signal(range(self._rows), name="row")  # the next one in or out
        self._status = Signal(Status, name="status", init=Status.SOLVED)
        self._key = Signal(width * self._rows, name="key", reset_less=True)  # next row lowest
        # A status needs two bits, even where a row has one.
        super().__init__({"i": In(_beats(width)), "o": Out(_beats(max(width, 2)))})

    def elaborate(self, platform: object) -> Module:
        m, i, o, width = Module(), self.i, self.o, len(self._core.board_row)
        phase, row, status, key = self._phase, self._row, self._status, self._key
        core = Socket(width).create()
        plug(m, self._core, core)
        last_row = row == self._rows - 1

        def report(what: Status) -> None:
            m.d.sync += [phase.eq(Phase.REPORT), status.eq(what), row.eq(0)]

        def next_row() -> None:
            m.d.sync += row.eq(Mux(last_row, 0, row + 1))

        def shift_the_key() -> None:
            m.d.sync += key.eq(Cat(key[width:], core.key_row))

        # The reset between packets rids the core of a puzzle that was cut short.
        m.d.comb += core.resetn.eq(phase.matches(Phase.RECEIVE, Phase.WAIT, Phase.COLLECT))
        m.d.comb += core.board_row.eq(i.payload.data)
        with m.Switch(phase):
            with m.Case(Phase.RECEIVE):
                m.d.comb += [core.valid.eq(i.valid), i.ready.eq(core.ready)]
                with m.If(i.valid & i.ready):
                    next_row()
                    with m.If(last_row):
                        m.d.sync += phase.eq(Mux(i.payload.last, Phase.WAIT, Phase.DISCARD))
                    with m.Elif(i.payload.last):
                        report(Status.WRONG_LENGTH)
            with m.Case(Phase.DISCARD):
                m.d.comb += i.ready.eq(1)
                with m.If(i.valid & i.payload.last):
                    report(Status.WRONG_LENGTH)
            with m.Case(Phase.WAIT), m.If(core.done):
                with m.If(core.solvable):
                    m.d.sync += phase.eq(Phase.COLLECT)
                with m.Else():
                    report(Status.NO_SOLUTION)
            with m.Case(Phase.COLLECT), m.If(core.key_valid):
                shift_the_key()
                next_row()
                with m.If(last_row):
                    report(Status.SOLVED)
            with m.Case(Phase.REPORT):
                m.d.comb += [o.valid.eq(1), o.payload.data.eq(status)]
                m.d.comb += o.payload.last.eq(status != Status.SOLVED)
                with m.If(o.ready):
                    m.d.sync += phase.eq(Mux(o.payload.last, Phase.RECEIVE, Phase.SEND))
            with m.Case(Phase.SEND):
                m.d.comb += [o.valid.eq(1), o.payload.data.eq(key[:width])]
                m.d.comb += o.payload.last.eq(last_row)
                with m.If(o.ready):
                    shift_the_key()
                    next_row()
                    with m.If(last_row):
                        m.d.sync += phase.eq(Phase.RECEIVE)
        return m
