"""Picks the cell to guess in."""

from amaranth.hdl import Cat, Module, Signal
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
    """

    def __init__(self, shape: Geometry) -> None:
        self.shape = shape
        super().__init__(
            {
                "empty": In(shape.cells),  # the cells to choose from
                "pair": In(shape.cells),  # a hint, from the propagator's port of that name
                "twins": In(shape.cells),  # the stronger hint, likewise
                "row": Out(shape.size),  # the chosen cell's row, one-hot
                "column": Out(shape.size),  # its column, one-hot
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, size = Module(), self.shape.size
        pair = Signal(self.shape.cells, reset_less=True)
        twins = Signal(self.shape.cells, reset_less=True)
        m.d.sync += [pair.eq(self.pair), twins.eq(self.twins)]

        kinds = [wire(m, self.empty & hint) for hint in (pair & twins, twins, pair)] + [self.empty]
        first = wire(m, lowest(wire(m, Cat(*(kind.any() for kind in kinds[:-1]), 1))))
        best = wire(m, union(list(map(only_if, first, kinds))))
        rows = [best.word_select(row, size) for row in range(size)]
        row = wire(m, lowest(wire(m, Cat(cells.any() for cells in rows))))
        in_row = Signal(size, reset_less=True)  # the cells of the best kind in that row
        m.d.sync += [self.row.eq(row), in_row.eq(union(list(map(only_if, row, rows))))]
        m.d.comb += self.column.eq(lowest(in_row))
        return m
