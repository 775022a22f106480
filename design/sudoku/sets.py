"""Sets of digits in hardware. Bit `n` stands for the digit `n + 1`."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Signal, Value


class Tally(NamedTuple):
    """The digits that are in at least one, two and three of some sets."""

    once: Value
    twice: Value
    thrice: Value


def wire(m: Module, value: Value, name: str = "") -> Signal:
    """A signal for a value that is read many times, which Amaranth would walk anew each time."""
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def union(sets: Sequence[Value]) -> Value:
    half = len(sets) // 2
    return union(sets[:half]) | union(sets[half:]) if half else sets[0]


def tally(m: Module, sets: Sequence[Value]) -> Tally:
    """Count in groups, and then across the groups. For nine sets that is two levels of LUTs."""
    size, none = math.isqrt(len(sets)), Const(0, len(sets[0]))

    def merge(parts: Sequence[Tally]) -> Tally:
        a, *rest = parts
        for b in rest:
            twice = a.twice | b.twice | a.once & b.once
            thrice = a.thrice | b.thrice | a.twice & b.once | a.once & b.twice
            a = Tally(a.once | b.once, twice, thrice)
        return Tally(*(wire(m, count) for count in a))

    singles = [Tally(one, none, none) for one in sets]
    return merge([merge(singles[n : n + size]) for n in range(0, len(sets), size)])


def lowest(bits: Value) -> Value:
    """Only the lowest bit that is set."""
    return Cat(bit & ~bits[:place].any() for place, bit in enumerate(bits))


def only_if(condition: Value, digits: Value) -> Value:
    return digits & condition.replicate(len(digits))
