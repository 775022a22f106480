"""Drives a core's handshake, for the registers and the console's games."""

import enum

from amaranth.hdl import Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.socket import Socket


class PuzzleVerdict(enum.Enum):
    NONE = 0
    SOLVED = 1
    NO_SOLUTION = 2


class Phase(enum.Enum):
    IDLE = 0
    OFFER = 1  # the puzzle's rows go to the core
    WAIT = 2  # from the cycle after the last row to that of `done`
    COLLECT = 3  # the key's rows come back


class Exchange(wiring.Component):
    """Takes one puzzle through a core, which it holds in reset at all other times."""

    def __init__(self, rows: int, row_width: int) -> None:
        self._row = Signal(range(rows), name="row")
        super().__init__(
            {
                "core": In(Socket(row_width)),  # the core's handshake and reset
                "start": In(1),  # offer the puzzle; ignored unless idle
                "abort": In(1),  # go idle at once, and drop the verdict
                "skip": In(1),  # pass over this key, and wait for the core's next answer
                "puzzle": In(data.ArrayLayout(row_width, rows)),  # must hold still while offered
                "phase": Out(Phase),  # how far the puzzle has got
                "store": Out(rows),  # bit n: row n of the key is on `key_row` now
                "key_row": Out(row_width),  # straight from the core
                "ending": Out(1),  # this is the last cycle before it goes idle with a verdict
                "verdict": Out(PuzzleVerdict),  # stands from then until a `start` or an `abort`
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, core, row = Module(), self.core, self._row
        last = row == len(self.store) - 1

        def next_row(after_the_last: Phase) -> None:
            m.d.sync += row.eq(row + 1)
            with m.If(last):
                m.d.sync += [row.eq(0), self.phase.eq(after_the_last)]

        def end(verdict: PuzzleVerdict) -> None:
            m.d.comb += self.ending.eq(1)
            m.d.sync += [self.phase.eq(Phase.IDLE), self.verdict.eq(verdict)]

        m.d.comb += [core.resetn.eq(self.phase != Phase.IDLE), self.key_row.eq(core.key_row)]
        with m.Switch(self.phase):
            with m.Case(Phase.IDLE), m.If(self.start):
                m.d.sync += [self.phase.eq(Phase.OFFER), self.verdict.eq(PuzzleVerdict.NONE)]
            with m.Case(Phase.OFFER):
                m.d.comb += core.valid.eq(1)
                with m.Switch(row):
                    for number, offered in enumerate(self.puzzle):
                        with m.Case(number):
                            m.d.comb += core.board_row.eq(offered)
                with m.If(core.ready):
                    next_row(Phase.WAIT)
            with m.Case(Phase.WAIT), m.If(core.done):
                with m.If(core.solvable):
                    m.d.sync += self.phase.eq(Phase.COLLECT)
                with m.Else():
                    end(PuzzleVerdict.NO_SOLUTION)
            with m.Case(Phase.COLLECT), m.If(core.key_valid):
                m.d.comb += self.store.eq(1 << row)
                next_row(Phase.IDLE)
                with m.If(last & self.skip):
                    m.d.sync += self.phase.eq(Phase.WAIT)
                with m.Elif(last):
                    end(PuzzleVerdict.SOLVED)

        with m.If(self.abort):
            m.d.sync += [self.phase.eq(Phase.IDLE), self.verdict.eq(PuzzleVerdict.NONE), row.eq(0)]
        return m
