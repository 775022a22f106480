"""Lemmas about one cycle of a netlist, each proven by comparing two BDDs.

The variables are the digits in the registers and on `board_row`, not the board. So the BDDs stay
small at any size of board: a row's step reads five digits for each that it writes.
"""

import functools
import operator
from collections.abc import Sequence

from oxidd.bdd import BDDFunction as Bdd

from lightsout.toolchain.gates.ternary import UNKNOWN, Logic, Partial, Value, same

Sum = tuple[dict[int, int], int]
"""A multiple of each of some variable digits, by number, plus a constant."""


class Unproven(Exception):
    """A lemma does not hold, or the lemmas do not fit. That alone shows no fault."""


class Digits:
    """Variable digits, and functions of them."""

    def __init__(self, count: int, states: int) -> None:
        self.logic, self.states = Logic(), states
        self.raw = [self.logic.variables(states - 1) for _ in range(count)]
        """Each digit's bits, with any code. With three states, the code 3 means 0."""
        self.bits = [b if states == 2 else [b[0] & ~b[1], b[1] & ~b[0]] for b in self.raw]
        """The same digits, never with the code 3."""
        self._sums: dict[tuple[Bdd, ...], Sum | None] = {}

    def as_sum(self, bits: Sequence[Value]) -> Sum | None:
        """The sum that these bits equal for all values of the variables, if there is one."""
        if len(bits) != self.states - 1 or not all(map(_is_known, bits)):
            return None
        exact = tuple(self.logic.rails(bit).one for bit in bits)
        if exact not in self._sums:
            guess = self._probe(exact)
            self._sums[exact] = guess if self.bits_of(guess) == list(exact) else None
        return self._sums[exact]

    def bits_of(self, total: Sum) -> list[Bdd]:
        terms, constant = total
        logic, states = self.logic, self.states
        equals = [logic.true if n == constant else logic.false for n in range(states)]
        for digit in sorted(terms, reverse=True):  # from the bottom of the variable order up
            added = equals
            for value, is_value in enumerate(self.bits[digit], 1):
                step = value * terms[digit]
                added = [is_value.ite(equals[(n - step) % states], added[n]) for n in range(states)]
            equals = added
        return equals[1:]

    def all_zero(self, sums: Sequence[Sum]) -> Bdd:
        """Where every one of the sums is 0."""
        bits = (~bit for total in sums for bit in self.bits_of(total))
        return functools.reduce(operator.and_, bits, self.logic.true)

    def is_total(self, word: Sequence[Value], numbers: Sequence[Sequence[Value]]) -> bool:
        """Whether a word is the plain sum of some numbers, all least significant bit first."""
        if not all(_is_known(bit) for bits in [word, *numbers] for bit in bits):
            return False
        total = [self.logic.false] * (4 * len(numbers) + 2 ** len(word)).bit_length()
        for number in numbers:
            for place, bit in enumerate(number):
                carry = self.logic.rails(bit).one
                for n in range(place, len(total)):
                    total[n], carry = total[n] ^ carry, total[n] & carry
        padded = [*word, *[0] * (len(total) - len(word))]
        return total == [self.logic.rails(bit).one for bit in padded]

    def support(self, value: Value) -> list[int]:
        """The digits that a function reads."""
        seen, pending = set(), [self.logic.rails(value).one]
        while pending:
            if (node := pending.pop()) not in seen:
                seen.add(node)
                pending += node.cofactors() or ()
        variables = {node.node_var() for node in seen}
        return sorted({var // (self.states - 1) for var in variables if var is not None})

    def _probe(self, bits: tuple[Bdd, ...]) -> Sum:
        """The only sum that the bits could be: see what each digit adds when it alone is 1."""

        def value(*ones: int) -> int:
            point = [(var, var in ones) for var in variables]
            return sum(bit.eval(point) << place for place, bit in enumerate(bits))

        width, digits = self.states - 1, self.support(bits[0])
        variables = [digit * width + bit for digit in digits for bit in range(width)]
        constant = value()
        terms = {digit: (value(digit * width) - constant) % self.states for digit in digits}
        return terms, constant % self.states


def _is_known(bit: Value) -> bool:
    return not (same(bit, UNKNOWN) or type(bit) is Partial)
