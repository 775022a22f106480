"""Picks the cell to guess in."""

import math

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.sudoku.geometry import Geometry
from lightsout.design.sudoku.sets import lowest, only_if, union, wire


class Guesser(wiring.Component):
    """Picks a cell that was empty a cycle ago, if any was.

    The propagator gives two hints as to where a guess would force the most. The guesser takes the
    first empty cell of the best kind: one with both hints, then `twins`, then `pair`, then any.
    The hints are two cycles old, which keeps this off the critical path. Stale hints cost only
    time, as any empty cell would do.

    While `going_on` is high, the search has had a solution, and most likely must refute all the
    rest. That goes faster with guesses of two branches in a *roomy* box, which is two thirds empty.
    The kinds are then: a `pair` there with `twins`, any `pair` there, a `pair` elsewhere, and any.
    """

    def __init__(self, shape: Geometry, enumerates: bool) -> None:
        self.shape, self.enumerates = shape, enumerates
        super().__init__(
            {
                "empty": In(shape.cells),  # the cells to choose from
                "pair": In(shape.cells),  # a hint, from the propagator's port of that name
                "twins": In(shape.cells),  # the stronger hint, likewise
                "going_on": In(1),  # ignored unless the core enumerates
                "row": Out(shape.size),  # the chosen cell's row, one-hot
                "column": Out(shape.size),  # its column, one-hot
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, size = Module(), self.shape.size
        pair = Signal(self.shape.cells, reset_less=True)
        twins = Signal(self.shape.cells, reset_less=True)
        m.d.sync += [pair.eq(self.pair), twins.eq(self.twins)]

        hints = [pair & twins, twins, pair]
        if self.enumerates:
            roomy = pair & self._in_roomy_box(m)
            hints[0] = Mux(self.going_on, roomy & twins, hints[0])
            hints[1] = Mux(self.going_on, roomy, hints[1])
        kinds = [wire(m, self.empty & hint) for hint in hints] + [self.empty]
        first = wire(m, lowest(wire(m, Cat(*(kind.any() for kind in kinds[:-1]), 1))))
        best = wire(m, union(list(map(only_if, first, kinds))))
        rows = [best.word_select(row, size) for row in range(size)]
        row = wire(m, lowest(wire(m, Cat(cells.any() for cells in rows))))
        in_row = Signal(size, reset_less=True)  # the cells of the best kind in that row
        m.d.sync += [self.row.eq(row), in_row.eq(union(list(map(only_if, row, rows))))]
        m.d.comb += self.column.eq(lowest(in_row))
        return m

    def _in_roomy_box(self, m: Module) -> Value:
        """A bit for each cell, as of a cycle ago."""
        boxes = self.shape.boxes
        roomy = Signal(len(boxes), reset_less=True)
        for flag, box in zip(roomy, boxes, strict=True):
            m.d.sync += flag.eq(
                sum(self.empty[cell] for cell in box) >= math.ceil(len(box) * 2 / 3)
            )
        box_of = {cell: number for number, box in enumerate(boxes) for cell in box}
        return Cat(roomy[box_of[cell]] for cell in range(self.shape.cells))
