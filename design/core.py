"""The Lights Out solver."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring

from lightsout.design import algebra
from lightsout.design.handshake import Handshake


class LightsOut(wiring.Component):
    """Solves a board by chasing its lights twice.

    To chase is to press, in each row, under the lights still on in the row above. The first chase
    runs as the rows arrive, and presses nothing in the top row. What it leaves over below the
    board tells whether the board is solvable, and which top row would have cleared it. The second
    chase starts from that top row, and its presses are the key.

    The core takes a row in every cycle, and `done` comes in the cycle after the last.
    """

    def __init__(self, rows: int = 5, cols: int = 5) -> None:
        for name, size in (("rows", rows), ("cols", cols)):
            if type(size) is not int or not 1 <= size <= 32:
                raise ValueError(f"{name} must be a whole number from 1 to 32, not {size!r}")
        self.rows, self.cols = rows, cols
        self.latency = 1  # the cycles from the last row to `done`
        self._count = Signal(range(rows), name="count")  # the rows chased so far
        super().__init__(Handshake(cols))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        tables = algebra.tables(self.rows, self.cols)

        press = Signal(self.cols)  # the presses in this row; after the last row, the leftover
        above = Signal(self.cols)  # the presses in the row above it
        # The board but for its last row, which no press of the key depends on. Oldest row first.
        board = Signal(self.cols * (self.rows - 1), reset_less=True)

        last = self._count >= self.rows - 1
        step = self.valid & self.ready | self.key_valid
        row = Mux(self.key_valid, board[: self.cols], self.board_row)
        still_on = row ^ above ^ press ^ (press << 1) ^ (press >> 1)

        m.d.comb += [
            self.ready.eq(~self.done & ~self.key_valid),
            self.solvable.eq(_times(tables.checks, press) == 0),
            self.key_row.eq(press),
        ]

        # Both chases count their rows, and move the board along.
        with m.If(step):
            m.d.sync += self._count.eq(Mux(last, 0, self._count + 1))
            with m.If(~last):
                m.d.sync += board.eq(Cat(board[self.cols :], self.board_row))
        m.d.sync += self.done.eq(step & last & ~self.key_valid)

        with m.If(self.key_valid & last | self.done & ~self.solvable):
            # The answer is over: be as after a reset.
            m.d.sync += [press.eq(0), above.eq(0), self.key_valid.eq(0)]
        with m.Elif(self.done):
            # Start the second chase from the right top row.
            m.d.sync += [press.eq(_times(tables.top_row, press)), above.eq(0), self.key_valid.eq(1)]
        with m.Elif(self.valid | self.key_valid):
            # Chase one row: press under the lights that are still on.
            m.d.sync += [press.eq(still_on), above.eq(press)]

        return m


def _times(matrix: algebra.Digits, row: Value) -> Value:
    """A constant matrix times a row of lights: one XOR tree for each bit of the result."""
    masks = [int("".join(map(str, line)), 2) for line in matrix]
    return Cat((row & mask).xor() for mask in reversed(masks))
