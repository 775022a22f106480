"""Arithmetic on rows of lights, in hardware. With two states, all of it is XOR."""

from collections.abc import Iterable

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value

from lightsout.design.lights.algebra import Digits


class Rows:
    """A row has a digit for each light, the leftmost in the top bits. Logic is added to `m`.

    With three states a digit has two bits, one that says "1" and one that says "2".
    """

    def __init__(self, m: Module, states: int) -> None:
        self.m, self.states, self.bits = m, states, states - 1

    def chase(self, lights: Value, above: Value, press: Value) -> Value:
        """The presses in the next row that put out what is still on in this one."""
        left, right = press.shift_left(self.bits)[: len(press)], press >> self.bits
        still_on = self.sum([lights, above, press, left, right])
        return still_on if self.states == 2 else self._negated(still_on)

    def sum(self, rows: list[Value]) -> Value:
        """Digit by digit, modulo the number of states."""
        if len(rows) == 1:
            return rows[0]
        a, b = self.sum(rows[: len(rows) // 2]), self.sum(rows[len(rows) // 2 :])
        if self.states == 2:
            return a ^ b
        either = self.named(a | self._negated(b))
        return self.named(self._negated(a | b) ^ either ^ self._negated(either))

    def times(self, matrix: Digits, row: Value) -> Value:
        """A constant matrix times a row: each digit of the row selects a multiple of one column."""
        terms = []
        for column, digit in zip(matrix.T, self.digits(row), strict=True):
            if column.any():
                term = Mux(digit[0], self.constant(column), 0)
                terms.append(
                    term if self.states == 2 else Mux(digit[1], self.constant(2 * column), term)
                )
        return self.sum(terms or [self.constant(matrix[:, 0])])

    def cleaned(self, row: Value) -> Value:
        """The row with the spare code 3 made 0."""
        if self.states == 2:
            return row
        return self.named(row & ~self._negated(row))

    def constant(self, digits: Iterable[int]) -> Const:
        codes = [Const(int(digit) % self.states, self.bits) for digit in digits]
        return Const.cast(Cat(reversed(codes)))

    def digits(self, row: Value) -> list[Value]:
        """Leftmost first."""
        return [row[low : low + self.bits] for low in reversed(range(0, len(row), self.bits))]

    def named(self, value: Value) -> Signal:
        """A wire for a value that is read many times, which Amaranth would walk anew each time."""
        if isinstance(value, Signal):
            return value
        wire = Signal(len(value), name="")
        self.m.d.comb += wire.eq(value)
        return wire

    def _negated(self, row: Value) -> Value:
        """With three states, that is to swap the bits of each digit."""
        bits = self.named(row)
        return Cat(bits[n ^ 1] for n in range(len(row)))
