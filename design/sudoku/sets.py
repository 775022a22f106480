"""Sets of digits in hardware. Bit `n` stands for the digit `n + 1`."""

import math
from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import and_
from typing import NamedTuple

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value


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


def tallies(m: Module, groups: Sequence[Sequence[Value]]) -> list[Tally]:
    """For each group of sets, the digits that occur in it at least once, twice and three times.

    All groups are counted side by side, in one wide word. Nine sets are counted three at a time,
    and those three counts are then combined, which takes three levels of LUTs.
    """
    sets = [wire(m, Cat(group[n] for group in groups)) for n in range(len(groups[0]))]
    size, width = math.isqrt(len(sets)), len(groups[0][0])

    def directly(few: Sequence[Value]) -> Tally:
        shared = ([reduce(and_, some) for some in combinations(few, n)] for n in (1, 2, 3))
        return Tally(*(wire(m, union(terms or [Const(0, len(few[0]))])) for terms in shared))

    parts = [directly(sets[n : n + size]) for n in range(0, len(sets), size)]
    across = directly([part.once for part in parts])
    _, twice, thrice = (union(counts) for counts in zip(*parts, strict=True))
    total = [across.once, wire(m, across.twice | twice)]
    total.append(wire(m, across.thrice | thrice | across.twice & twice))
    return [Tally(*(count.word_select(n, width) for count in total)) for n in range(len(groups))]


def lowest(bits: Value) -> Value:
    """Only the lowest bit that is set."""
    return bits & ~Cat(bits[:place].any() for place in range(len(bits)))


def only_if(condition: Value, digits: Value) -> Value:
    return Mux(condition, digits, 0)
