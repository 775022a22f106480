"""Writes down what passes through a solver's ports, so that the answer can be judged."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.formal.handshake import HandshakeMonitor, Phase
from lightsout.formal.sudoku.rules import Rules


class Recorder(wiring.Component):
    """`board` is the puzzle as it was taken. `key` is the answer, in a cycle with `key_is_whole`.

    `phase` and `row` are the handshake monitor's, and `broken` is high when any of its rules is.
    """

    def __init__(self, rules: Rules) -> None:
        self.rows, self.width = rules.size, rules.row_bits
        super().__init__(
            dict.fromkeys(["valid", "ready", "done", "solvable", "key_valid"], In(1))
            | dict.fromkeys(["board_row", "key_row"], In(self.width))
            | dict.fromkeys(["board", "key"], Out(self.rows * self.width))
            | dict.fromkeys(["key_is_whole", "broken"], Out(1))
            | {"phase": Out(Phase), "row": Out(range(self.rows))}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.handshake = handshake = HandshakeMonitor(self, self.rows)
        m.d.comb += [self.phase.eq(handshake.phase), self.row.eq(handshake.row)]
        m.d.comb += self.broken.eq(Cat(handshake.broken.values()).any())
        m.d.comb += self.key_is_whole.eq(self.key_valid & (self.row == self.rows - 1))
        for row in range(self.rows):
            with m.If(self.valid & self.ready & (self.row == row)):
                m.d.sync += self.board.word_select(row, self.width).eq(self.board_row)
            sent = Signal(self.width, name=f"sent{row}")
            shown = Mux(self.key_valid & (self.row == row), self.key_row, sent)
            m.d.sync += sent.eq(shown)
            m.d.comb += self.key.word_select(row, self.width).eq(shown)
        return m
