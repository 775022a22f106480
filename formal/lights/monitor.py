"""The whole contract as one circuit: the handshake, and the rules about the answer."""

import functools

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from lightsout.formal.contract import HANDSHAKE_RULES
from lightsout.formal.handshake import HandshakeMonitor, Phase, ports_as_inputs
from lightsout.formal.lights import linear
from lightsout.formal.lights.puzzle import Puzzle
from lightsout.formal.monitor import Monitor


class ContractMonitor(wiring.Component):
    """Takes all of a DUT's ports as inputs. `broken` has a bit for each of `rules`.

    Without `answers`, it has only the handshake's rules.
    """

    def __init__(self, puzzle: Puzzle, answers: bool = True) -> None:
        self.puzzle, self.answers = puzzle, answers
        self.rules = list(puzzle.rules if answers else HANDSHAKE_RULES)
        super().__init__(ports_as_inputs(puzzle.row_bits) | {"broken": Out(len(self.rules))})

    def elaborate(self, platform: object) -> Module:
        m, puzzle = Module(), self.puzzle
        m.submodules.handshake = handshake = HandshakeMonitor(self, puzzle.rows, puzzle.cells)
        broken = handshake.broken
        if self.answers:
            m.submodules.answer = answer = AnswerMonitor(handshake, puzzle)
            broken = broken | answer.broken
        m.d.comb += self.broken.eq(Cat(broken[rule] for rule in self.rules))
        return m


class AnswerMonitor(Monitor):
    """Records the board and the key that pass through the ports, and holds them to the puzzle."""

    def __init__(self, handshake: HandshakeMonitor, puzzle: Puzzle) -> None:
        super().__init__(rule for rule in puzzle.rules if rule not in HANDSHAKE_RULES)
        self.handshake, self.puzzle = handshake, puzzle

    def elaborate(self, platform: object) -> Module:
        m, puzzle, handshake = Module(), self.puzzle, self.handshake
        dut, add = handshake.dut, functools.partial(_add, m)

        def digits(grid: Value) -> list[Value]:
            return [grid[low : low + puzzle.bits] for low in range(0, len(grid), puzzle.bits)][::-1]

        # Each row is shifted in below the earlier ones. The key's last row is still on the port.
        board = Signal(puzzle.row_bits * puzzle.rows, reset_less=True)
        sent = Signal(len(board) - puzzle.row_bits, reset_less=True)
        key = Signal.like(board)
        m.d.comb += key.eq(Cat(dut.key_row, sent))
        with m.If((handshake.phase == Phase.RECEIVE) & dut.valid & dut.ready):
            m.d.sync += board.eq(Cat(dut.board_row, board))
        with m.If(handshake.phase == Phase.SEND):
            m.d.sync += sent.eq(key)
        lights, presses, zero = digits(board), digits(key), Const(0, puzzle.bits)
        answered = (handshake.phase == Phase.WAIT) & dut.done
        key_is_out = (handshake.phase == Phase.SEND) & (handshake.row == puzzle.rows - 1)

        # A quiet pattern is a key that changes nothing. As `linear.py` checks, some key clears a
        # board exactly if the lights under each quiet pattern add up to 0. A light counts as many
        # times as the pattern presses it: with two colours, once or not at all.
        sums = []
        for quiet in linear.solution(puzzle).quiet:
            under = [
                light for light, times in zip(lights, quiet, strict=True) for _ in range(times)
            ]
            sums.append(functools.reduce(add, under, zero))
        with m.If(answered):
            self.rule(m, "solvable", dut.solvable == (Cat(sums) == 0))

        # The key leaves every light off, and with three colours never uses the code 3.
        left_on = Cat(map(add, lights, puzzle.lit_by(presses, add)))
        spare_codes = Cat(press.all() for press in presses if puzzle.states == 3)
        with m.If(key_is_out):
            self.rule(m, "key", (left_on == 0) & (spare_codes == 0))

        # Every other key is this one plus a quiet pattern, and none of them is shorter.
        if puzzle.fewest:
            weights = []
            for quiet in linear.quiet_patterns(puzzle):
                other = map(add, presses, (Const(int(digit), puzzle.bits) for digit in quiet))
                weights.append(Signal(range(len(key) + 1), name="weight"))
                m.d.comb += weights[-1].eq(_total(list(other)))
            with m.If(key_is_out):
                self.rule(m, "fewest", Cat(weights[0] <= weight for weight in weights).all())
        return m


def _add(m: Module, a: Value, b: Value) -> Value:
    """Two digits of one bit modulo 2, or of two bits modulo 3. There the code 3 counts as 0."""
    total = Signal(len(a), name="")
    if len(a) == 1:
        m.d.comb += total.eq(a ^ b)
    else:
        a0, a1, a2, b0, b1, b2 = (
            is_n for d in (a, b) for is_n in (~(d[0] ^ d[1]), d[0] & ~d[1], d[1] & ~d[0])
        )
        m.d.comb += total.eq(Cat(a0 & b1 | a1 & b0 | a2 & b2, a0 & b2 | a2 & b0 | a1 & b1))
    return total


def _total(numbers: list[Value]) -> Value:
    while len(numbers) > 1:
        numbers = [*numbers[2:], numbers[0] + numbers[1]]
    return numbers[0]
