"""The Lights Out solver."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring

from lightsout.design.handshake import Handshake
from lightsout.design.lights import algebra
from lightsout.design.lights.chooser import Chooser, schedule
from lightsout.design.lights.shape import check_shape
from lightsout.design.lights.three_colours import Rows


class LightsOut(wiring.Component):
    """Solves a board by chasing its lights twice.

    To chase is to press, in each row, under the lights still on in the row above. The first chase
    runs as the rows arrive, and presses nothing in the top row. What it leaves over below the
    board tells whether the board is solvable, and which top row would have cleared it. The second
    chase starts from that top row, and its presses are the key.

    The core takes a row in every cycle, and `done` comes `latency` cycles after the last. That is
    1, unless `fewest` asks for a shortest key and there are several to choose from.
    """

    def __init__(self, rows: int = 5, cols: int = 5, states: int = 2, fewest: bool = False) -> None:
        check_shape(rows, cols, states, fewest)
        self.rows, self.cols, self.states, self.fewest = rows, cols, states, fewest
        self._tables = algebra.tables(rows, cols, states)
        self._count = Signal(range(rows), name="count")  # the rows chased so far
        choices = states ** len(self._tables.quiet) if fewest else 1
        _, self.latency = schedule(choices, deadline=rows * cols)
        super().__init__(Handshake(cols * (states - 1)))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rows, width = Rows(m, self.states), len(self.board_row)

        press = Signal(width)  # the presses in this row; after the last row, the leftover
        above = Signal(width)  # the presses in the row above it
        waiting = Signal()  # between the two chases
        # The board but for its last row, which no press of the key depends on. Oldest row first.
        board = Signal(width * (self.rows - 1), reset_less=True)

        offered = rows.cleaned(self.board_row)
        step = self.valid & self.ready | self.key_valid
        last = self._count >= self.rows - 1
        below = rows.chase(Mux(self.key_valid, board[:width], offered), above, press)
        top_row, chosen = rows.times(self._tables.top_row, press), waiting

        if self.latency > 1:
            m.submodules.chooser = chooser = Chooser(self.rows, self.cols, self.states)
            m.d.comb += [chooser.start.eq(waiting), chooser.board.eq(board)]
            m.d.comb += chooser.any_top.eq(top_row)
            top_row, chosen = chooser.best_top, chooser.done

        m.d.comb += [
            self.ready.eq(~waiting & ~self.key_valid),
            self.done.eq(chosen),
            self.solvable.eq(rows.times(self._tables.checks, press) == 0),
            self.key_row.eq(press),
        ]

        # Both chases count their rows, and move the board along.
        with m.If(step):
            m.d.sync += self._count.eq(Mux(last, 0, self._count + 1))
            with m.If(~last):
                m.d.sync += board.eq(Cat(board[width:], offered))
        m.d.sync += waiting.eq(step & last & ~self.key_valid | waiting & ~self.done)

        with m.If(self.key_valid & last | self.done & ~self.solvable):
            # The answer is over: be as after a reset.
            m.d.sync += [press.eq(0), above.eq(0), self.key_valid.eq(0)]
        with m.Elif(self.done):
            # Start the second chase from the right top row.
            m.d.sync += [press.eq(top_row), above.eq(0), self.key_valid.eq(1)]
        with m.Elif(step):
            # Chase one row.
            m.d.sync += [press.eq(below), above.eq(press)]

        return m
