"""Small helpers for rows of lights in hardware. A row has its leftmost digit in the top bits."""

from collections.abc import Iterable

from amaranth.hdl import Cat, Const, Module, Signal, Value


def constant(digits: Iterable[int], states: int) -> Const:
    """A row with these digits, leftmost first."""
    return Const.cast(Cat(reversed([Const(int(digit) % states, states - 1) for digit in digits])))


def digits_of(row: Value, states: int) -> list[Value]:
    """Leftmost first."""
    bits = states - 1
    return [row[low : low + bits] for low in reversed(range(0, len(row), bits))]


def as_wire(m: Module, value: Value) -> Signal:
    """A wire for a value that is read many times, which Amaranth would walk anew each time."""
    if isinstance(value, Signal):
        return value
    wire = Signal(len(value), name="")
    m.d.comb += wire.eq(value)
    return wire
