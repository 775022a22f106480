"""Picks the shortest of a board's keys."""

import itertools
import math

import numpy as np
from amaranth.hdl import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.lights import algebra
from lightsout.design.lights.three_colours import Rows


def schedule(keys: int, deadline: int) -> tuple[int, int]:
    """The keys weighed in a cycle, which is two unless that is too slow, and the latency."""
    if keys == 1:
        return 0, 1
    lanes = max(2, math.ceil(keys / (deadline - 1)))
    return lanes, 1 + math.ceil(keys / lanes)


class Chooser(wiring.Component):
    """Every key is any one key plus a quiet pattern. This weighs them all, a few in each cycle.

    `start` rises, and stays high until `done`, while `board` (all but the last row, the top row in
    the low bits) and `any_top` (the top row of any key) hold still. The first cycle chases out that
    key. In cycle `latency`, `done` is high and `best_top` is the top row of a shortest key.
    """

    def __init__(self, rows: int, cols: int, states: int) -> None:
        self.rows, self.cols, self.states = rows, cols, states
        self.patterns = _quiet_patterns(rows, cols, states)
        self.lanes, self.latency = schedule(len(self.patterns), deadline=rows * cols)
        width = cols * (states - 1)
        inputs = {"start": In(1), "board": In(width * (rows - 1)), "any_top": In(width)}
        super().__init__(inputs | {"done": Out(1), "best_top": Out(width)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        rows, width = Rows(m, self.states), len(self.any_top)

        cycle = Signal(range(self.latency))
        m.d.comb += self.done.eq(cycle == self.latency - 1)
        m.d.sync += cycle.eq(Mux(self.start & ~self.done, cycle + 1, 0))

        presses = [Const(0, width), self.any_top]
        for low in range(0, len(self.board), width):
            presses.append(rows.named(rows.chase(self.board[low : low + width], *presses[-2:])))
        key = Signal(width * self.rows, reset_less=True)  # the top row in the top bits
        m.d.sync += key.eq(Cat(reversed(presses[1:])))

        # The best so far passes through the lanes, and each may replace it.
        least = Signal(range(len(key) + 2), reset_less=True)
        top = Signal(width, reset_less=True)
        new_least, new_top = least, top
        for lane in range(self.lanes):
            # Cycle 0 weighs nothing that counts, and the last cycle may repeat a pattern.
            turns = [(turn - 1) * self.lanes + lane for turn in range(self.latency)]
            patterns = Array(rows.constant(self.patterns[n % len(self.patterns)]) for n in turns)
            candidate = Signal.like(key, name=f"candidate{lane}")
            weight = Signal.like(least, name=f"weight{lane}")
            m.d.comb += candidate.eq(rows.sum([key, rows.named(Value.cast(patterns[cycle]))]))
            m.d.comb += weight.eq(_total(rows.digits(candidate)))
            lighter = rows.named(weight < new_least)
            new_least = rows.named(Mux(lighter, weight, new_least))
            new_top = rows.named(Mux(lighter, candidate[-width:], new_top))

        m.d.sync += [least.eq(Mux(cycle == 0, len(key) + 1, new_least)), top.eq(new_top)]
        m.d.comb += self.best_top.eq(new_top)
        return m


def _quiet_patterns(rows: int, cols: int, states: int) -> algebra.Digits:
    """Every key that changes nothing, each as one long row."""
    basis = algebra.tables(rows, cols, states).quiet
    weights = np.array(list(itertools.product(range(states), repeat=len(basis))), np.uint8)
    *presses, _ = algebra.chase(np.zeros((rows, cols), np.uint8), weights @ basis % states, states)
    return np.hstack(presses)


def _total(numbers: list[Value]) -> Value:
    """A tree of adders."""
    half = len(numbers) // 2
    return _total(numbers[:half]) + _total(numbers[half:]) if half else numbers[0]
