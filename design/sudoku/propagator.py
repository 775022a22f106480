"""One round of reasoning, over the whole grid at once."""

from amaranth.hdl import Cat, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.sudoku.geometry import Cells, Geometry
from lightsout.design.sudoku.sets import Tally, only_if, tallies, union, wire


class Propagator(wiring.Component):
    """Combinational. All that it finds is true of every solution that agrees with its inputs.

    A *unit* is a row, column or box. A *line* is a row or column, and a *segment* is the part of a
    line that lies in one box. A cell's *candidates* are the digits that it can still take. Digits
    travel as sets, with a bit for each. Ports have a set or a bit for each cell, unless they say
    otherwise.

    Two hints tell the guesser where a guess would force the most. `pair` marks a cell with at most
    two candidates. `twins` marks one with two candidates that each have at most two places in the
    cell's row or column.
    """

    def __init__(self, shape: Geometry) -> None:
        self.shape = shape
        self.segments = shape.segments(shape.rows) | shape.segments(shape.columns)
        cells, segments, digits = shape.cells, len(self.segments), shape.size
        super().__init__(
            {
                "enable": In(1),  # while it is low, no cell has candidates
                "filled": In(cells),  # the cell is not empty
                "digits": In(digits).array(cells),  # the digit in it
                "banned": In(digits).array(segments),  # by segment: what earlier rounds `locked`
                "locked": Out(digits).array(segments),  # by segment: needed elsewhere in its line
                "candidates": Out(digits).array(cells),  # none for a filled cell
                "hidden": Out(digits).array(cells),  # candidates with no other place in some unit
                "single": Out(cells),  # the cell has at most one candidate
                "pair": Out(cells),  # a hint for a guess
                "twins": Out(cells),  # a stronger hint
                "conflicts": Out(len(shape.units) + shape.size),  # any 1: there is no solution
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, shape = Module(), self.shape

        def by_unit(sets: list[Value]) -> dict[Cells, Tally]:
            groups = [[sets[cell] for cell in unit] for unit in shape.units]
            return dict(zip(shape.units, tallies(m, groups), strict=True))

        used, places = by_unit(self.digits), by_unit(self.candidates)
        blocked = {
            segment: wire(m, used[line].once | used[box].once | banned)
            for (segment, (line, box)), banned in zip(
                self.segments.items(), self.banned, strict=True
            )
        }

        two_places = []
        for cell, candidates in enumerate(self.candidates):
            barred = union([digits for segment, digits in blocked.items() if cell in segment])
            m.d.comb += candidates.eq(only_if(self.enable & ~self.filled[cell], ~barred))
            mine = [counts for unit, counts in places.items() if cell in unit]
            m.d.comb += self.hidden[cell].eq(candidates & union([~counts.twice for counts in mine]))
            two_places.append(wire(m, candidates & union([~line.thrice for line in mine[:2]])))

        # `tallies` counts how many sets hold each digit. Given one set, it counts that set's bits.
        held, options = tallies(m, self.digits), tallies(m, self.candidates)
        m.d.comb += [
            self.single.eq(Cat(~counts.twice for counts in options)),
            self.pair.eq(Cat(~counts.thrice for counts in options)),
            self.twins.eq(Cat(counts.twice for counts in tallies(m, two_places))),
        ]
        # A cell needs a digit or a candidate, and cannot hold two digits.
        stuck = [h.twice | ~h.once & ~o.once for h, o in zip(held, options, strict=True)]
        broken_units = [_broken(used[unit], places[unit]) for unit in shape.units]
        broken_rows = [Cat(stuck[cell] for cell in row).any() for row in shape.rows]
        m.d.comb += self.conflicts.eq(Cat(broken_units, broken_rows))
        m.d.comb += [
            out.eq(digits) for out, digits in zip(self.locked, self._locked(m), strict=True)
        ]
        return m

    def _locked(self, m: Module) -> list[Value]:
        """A digit whose places in a box all lie in one line leaves the rest of that line."""
        found = []
        for lines in (self.shape.rows, self.shape.columns):
            segments = self.shape.segments(lines)
            offers = {s: wire(m, union([self.candidates[cell] for cell in s])) for s in segments}
            pointing = {}
            for segment, (_, box) in segments.items():
                rest = [offers[s] for s in segments if s != segment and box in segments[s]]
                pointing[segment] = wire(m, offers[segment] & ~union(rest))
            for segment, (line, _) in segments.items():
                rest = [pointing[s] for s in segments if s != segment and line in segments[s]]
                found.append(union(rest))
        return found


def _broken(used: Tally, places: Tally) -> Value:
    """A unit holds a digit twice, or has no place left for one."""
    return (used.twice | ~used.once & ~places.once).any()
