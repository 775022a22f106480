"""One round of reasoning, over the whole grid at once."""

from amaranth.hdl import Cat, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.sudoku.geometry import Cells, Geometry
from lightsout.design.sudoku.sets import Tally, only_if, tallies, union, wire


class Propagator(wiring.Component):
    """Combinational. A *unit* is a row, column or box, and a *segment* is a line's part in a box.

    It reads each cell's digit as a set (`digits`), whether the cell is `filled`, and the digits
    that earlier rounds have `banned` from each segment. All that it finds is true of every solution
    that agrees with those.

    - `candidates`: the digits that an empty cell can still take. None unless `enable`.
    - `single`: the cell has at most one candidate.
    - `hidden`: its candidates that have no other place in one of its units.
    - `locked`: digits that a segment cannot hold, as another box needs them in the same line.
    - `conflicts`: one bit for each unit and each row of cells. Any of them rules out a solution.
    - `pair`, `twins`: hints for a guess. The cell has two candidates; it has two candidates that
      each have two places in their row or column.
    """

    def __init__(self, shape: Geometry) -> None:
        self.shape = shape
        self.segments = shape.segments(shape.rows) | shape.segments(shape.columns)
        cells, segments, digits = shape.cells, len(self.segments), shape.size
        super().__init__(
            {"enable": In(1), "filled": In(cells), "digits": In(digits).array(cells)}
            | {"banned": In(digits).array(segments), "locked": Out(digits).array(segments)}
            | dict.fromkeys(["candidates", "hidden"], Out(digits).array(cells))
            | dict.fromkeys(["single", "pair", "twins"], Out(cells))
            | {"conflicts": Out(len(shape.units) + shape.size)}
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

        # Within a cell, the bits of a set are counted as if each were a set.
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
