"""The Sudoku solver."""

import enum

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring

from lightsout.design.handshake import Handshake
from lightsout.design.sudoku.geometry import Geometry
from lightsout.design.sudoku.guesser import Guesser
from lightsout.design.sudoku.propagator import Propagator
from lightsout.design.sudoku.sets import lowest, only_if, union, wire
from lightsout.design.sudoku.stack import Stack


class Phase(enum.Enum):
    RECEIVE = 0
    SEARCH = 1
    DONE = 2
    SEND = 3


class Sudoku(wiring.Component):
    """Solves a grid by backtracking, with one round of reasoning over all cells in each cycle.

    What a round finds is registered, and acted on in the next cycle. If it filled no cell, the
    core guesses the lowest candidate of some cell. If it met a conflict, the core goes back to the
    newest guess and tries the next candidate. A guess is stacked as the cells that were filled by
    then, since going back only has to empty the others.

    On the ports a cell is its digit, or 0 if it is empty. Codes above the highest digit count as 0.
    """

    def __init__(self, box: int = 3) -> None:
        if type(box) is not int or box not in (2, 3):
            raise ValueError(f"box must be 2 or 3, not {box!r}")
        self.box, self._shape = box, Geometry(box)
        self._phase = Signal(Phase, name="phase")
        self._count = Signal(
            range(self._shape.size), name="count"
        )  # the row that is in or out next
        super().__init__(Handshake(self._shape.size * self._shape.bits))

    def elaborate(self, platform: object) -> Module:
        m, shape = Module(), self._shape
        size, cells = shape.size, range(shape.cells)
        # `options` are the cell's candidates that are not yet ruled out. The lowest is being tried.
        guess = data.StructLayout(
            {"filled": shape.cells, "row": size, "column": size, "options": size}
        )
        m.submodules.propagator = found = Propagator(shape)
        m.submodules.guesser = guesser = Guesser(shape)
        m.submodules.stack = stack = Stack(guess, capacity=shape.cells)  # each guess fills a cell

        def register(name: str, width: int) -> Signal:
            return Signal(width, name=name, reset_less=True)

        digits = [register(f"digit{cell}", size) for cell in cells]  # as sets
        filled = register("filled", shape.cells)
        banned = [register(f"banned{n}", size) for n in range(len(found.banned))]

        # What the last cycle's round found. It counts only if the grid has not jumped since.
        counts, full = register("counts", 1), register("full", 1)
        conflicts, progress = (
            register("conflicts", len(found.conflicts)),
            register("progress", size),
        )
        hinted = register("hinted", 1)  # the guesser's hints, too, are from after that jump
        searching = self._phase == Phase.SEARCH
        conflict = wire(m, searching & counts & conflicts.any(), "conflict")
        settled = wire(m, searching & counts & ~conflicts.any() & ~progress.any(), "settled")
        guessing = wire(m, settled & ~full & hinted, "guessing")
        retrying = wire(m, conflict & (stack.depth != 0), "retrying")
        m.d.sync += [counts.eq(searching & ~guessing & ~conflict), hinted.eq(counts)]
        self._exchange(
            m, solved=settled & full, exhausted=conflict & (stack.depth == 0), digits=digits
        )

        m.d.comb += [found.enable.eq(searching), found.filled.eq(filled)]
        m.d.comb += [
            to.eq(value)
            for to, value in zip(found.digits + found.banned, digits + banned, strict=True)
        ]
        m.d.comb += [
            guesser.empty.eq(~filled),
            guesser.pair.eq(found.pair),
            guesser.twins.eq(found.twins),
        ]
        for ban, locked in zip(banned, found.locked, strict=True):
            m.d.sync += ban.eq(Mux(searching & ~conflict, ban | locked, 0))

        # A guess is pushed with all its options. Each retry drops one, and the last pops it.
        picked = wire(m, _crossing(guesser.row, guesser.column), "picked")
        untried = wire(m, stack.top.options & ~lowest(stack.top.options), "untried")
        retried = wire(m, lowest(untried), "retried")
        m.d.comb += [stack.push.eq(guessing), stack.clear.eq(~searching), stack.entry.eq(stack.top)]
        m.d.comb += [stack.pop.eq(retrying & (untried == retried)), stack.replace.eq(retrying)]
        m.d.comb += stack.entry.options.eq(untried)
        with m.If(~conflict):
            m.d.comb += [stack.entry.row.eq(guesser.row), stack.entry.column.eq(guesser.column)]
            m.d.comb += stack.entry.filled.eq(filled | picked)
            m.d.comb += stack.entry.options.eq(union(list(map(only_if, picked, found.candidates))))

        # A cell is written from outside with its clue, or with the next digit to try.
        row_taken = only_if(self.valid & self.ready, Cat(self._count == row for row in range(size)))
        rows = wire(m, row_taken | only_if(conflict, stack.top.row))
        written = wire(m, _crossing(rows, wire(m, Mux(searching, stack.top.column, -1)[:size])))
        clues = [
            wire(m, Cat(code == n + 1 for n in range(size))) for code in self._codes(self.board_row)
        ]
        offered = [wire(m, Mux(searching, retried, clue)) for clue in clues]

        fills, next_filled = [], []
        for cell, digit in enumerate(digits):
            guessed = guessing & picked[cell]
            forced = only_if(found.single[cell] | guessed, lowest(found.candidates[cell]))
            new = found.hidden[cell] | forced
            kept = wire(m, ~written[cell] & (~conflict | stack.top.filled[cell]))
            m.d.sync += digit.eq(
                only_if(kept, digit | new) | only_if(written[cell], offered[cell % size])
            )
            is_single = found.single[cell] & found.candidates[cell].any()
            fills.append(wire(m, is_single | found.hidden[cell].any()))
            # A guess that is out of options fills its cell with no digit, which is a conflict.
            is_clue = searching | clues[cell % size].any()
            next_filled.append(
                kept & (filled[cell] | fills[-1] | guessed) | written[cell] & is_clue
            )
        m.d.sync += [
            filled.eq(Cat(next_filled)),
            full.eq(filled.all()),
            conflicts.eq(found.conflicts),
        ]
        m.d.sync += progress.eq(Cat(Cat(fills[cell] for cell in row).any() for row in shape.rows))
        return m

    def _exchange(self, m: Module, solved: Value, exhausted: Value, digits: list[Signal]) -> None:
        """The handshake: take the rows, wait for the search, and send the grid."""
        phase, count, shape = self._phase, self._count, self._shape

        def next_row(after_the_last: Phase) -> None:
            m.d.sync += count.eq(count + 1)
            with m.If(count == shape.size - 1):
                m.d.sync += [count.eq(0), phase.eq(after_the_last)]

        m.d.sync += self.solvable.eq(solved)
        with m.Switch(phase):
            with m.Case(Phase.RECEIVE):
                m.d.comb += self.ready.eq(1)
                with m.If(self.valid):
                    next_row(Phase.SEARCH)
            with m.Case(Phase.SEARCH), m.If(solved | exhausted):
                m.d.sync += phase.eq(Phase.DONE)
            with m.Case(Phase.DONE):
                m.d.comb += self.done.eq(1)
                m.d.sync += phase.eq(Mux(self.solvable, Phase.SEND, Phase.RECEIVE))
            with m.Case(Phase.SEND):
                m.d.comb += self.key_valid.eq(1)
                next_row(Phase.RECEIVE)

        for code, column in zip(self._codes(self.key_row), shape.columns, strict=True):
            held = wire(
                m, union([only_if(count == row, digits[c]) for row, c in enumerate(column)])
            )
            m.d.comb += code.eq(
                union([only_if(held[n], Const(n + 1, shape.bits)) for n in range(shape.size)])
            )

    def _codes(self, row: Value) -> list[Value]:
        """The cells of a row on a port, leftmost first."""
        return [row.word_select(n, self._shape.bits) for n in reversed(range(self._shape.size))]


def _crossing(rows: Value, columns: Value) -> Value:
    """The cells that are in one of the rows and in one of the columns."""
    return Cat(only_if(row, columns) for row in rows)
