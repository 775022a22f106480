"""Arithmetic on rows of three-colour lights: what `TwoColours` in `core.py` does, modulo 3."""

from amaranth.hdl import Cat, Module, Mux, Value

from lightsout.design.lights.algebra import Digits
from lightsout.design.lights.digits import as_wire, constant, digits_of


class ThreeColours:
    """A light has two bits, one that says "1" and one that says "2". Logic is added to `m`."""

    def __init__(self, m: Module) -> None:
        self._m = m

    def chase(self, lights: Value, above: Value, press: Value) -> Value:
        """The presses in the next row that bring each light of this one to 0."""
        left, right = press.shift_left(2)[: len(press)], press >> 2
        return self._negated(self.add(lights, above, press, left, right))

    def times(self, matrix: Digits, row: Value) -> Value:
        """A constant matrix times a row: each digit of the row selects a multiple of one column."""
        terms = [
            Mux(digit[1], constant(2 * column, 3), Mux(digit[0], constant(column, 3), 0))
            for column, digit in zip(matrix.T, digits_of(row, 3), strict=True)
            if column.any()
        ]
        return self.add(*terms or [constant(matrix[:, 0], 3)])

    def add(self, *rows: Value) -> Value:
        """Digit by digit, modulo 3, in a tree."""
        if len(rows) == 1:
            return rows[0]
        a, b = self.add(*rows[: len(rows) // 2]), self.add(*rows[len(rows) // 2 :])
        either = as_wire(self._m, a | self._negated(b))
        return as_wire(self._m, self._negated(a | b) ^ either ^ self._negated(either))

    def lights_on(self, port: Value) -> Value:
        """The row on a port, where the spare code 3 counts as 0."""
        return as_wire(self._m, port & ~self._negated(port))

    def _negated(self, row: Value) -> Value:
        """-1 is 2, and -2 is 1, so this swaps the bits of each digit."""
        bits = as_wire(self._m, row)
        return Cat(bits[n ^ 1] for n in range(len(row)))
