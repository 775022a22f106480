"""Writes down what passes through a core's ports, so that the answer can be judged."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.formal.handshake import Phase, ports_as_inputs
from lightsout.formal.sudoku.monitor import SudokuMonitor
from lightsout.formal.sudoku.rules import Rules


class Recorder(wiring.Component):
    """A ghost circuit: it exists only in the proof, and drives nothing in the design."""

    def __init__(self, rules: Rules, enumerates: bool) -> None:
        self.rows, self.width = rules.size, rules.row_bits
        super().__init__(
            ports_as_inputs(self.width)
            | ({"more": In(1)} if enumerates else {})
            | {
                "board": Out(self.rows * self.width),  # the puzzle, as it was taken
                "key": Out(self.rows * self.width),  # the answer, as far as it has been sent
                "key_is_whole": Out(1),  # its last row is on the port
                "phase": Out(Phase),  # the handshake monitor's
                "row": Out(range(self.rows)),  # likewise
                "may_ask": Out(1),  # likewise
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.handshake = handshake = SudokuMonitor(self, self.rows)
        m.d.comb += [self.phase.eq(handshake.phase), self.row.eq(handshake.row)]
        m.d.comb += self.may_ask.eq(handshake.may_ask)
        m.d.comb += self.key_is_whole.eq(self.key_valid & (self.row == self.rows - 1))
        for row in range(self.rows):
            with m.If(self.valid & self.ready & (self.row == row)):
                m.d.sync += self.board.word_select(row, self.width).eq(self.board_row)
            sent = Signal(self.width, name=f"sent{row}")
            shown = Mux(self.key_valid & (self.row == row), self.key_row, sent)
            m.d.sync += sent.eq(shown)
            m.d.comb += self.key.word_select(row, self.width).eq(shown)
        return m
