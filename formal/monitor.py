"""The whole contract as one circuit: the handshake, and the rules about the answer."""

from amaranth.hdl import Cat, Module, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.formal import contract, linear
from lightsout.formal.handshake import HandshakeMonitor, Phase
from lightsout.formal.puzzle import Puzzle


class Monitor(wiring.Component):
    """Takes all of a solver's ports as inputs. Its output `broken_RULE` judges the same cycle."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        super().__init__(
            dict.fromkeys(["valid", "ready", "done", "solvable", "key_valid"], In(1))
            | dict.fromkeys(["board_row", "key_row"], In(puzzle.cols))
            | {f"broken_{rule}": Out(1) for rule in contract.rules(puzzle)}
        )

    def elaborate(self, platform: object) -> Module:
        m, puzzle = Module(), self.puzzle
        m.submodules.handshake = handshake = HandshakeMonitor(self, puzzle.rows, puzzle.cells)
        for name, broken in handshake.broken.items():
            m.d.comb += getattr(self, f"broken_{name}").eq(broken)

        # Each row is shifted in below the earlier ones. The key's last row is still on the port.
        board = Signal(puzzle.cells, reset_less=True)
        sent = Signal(puzzle.cells - puzzle.cols, reset_less=True)
        key = Cat(self.key_row, sent)
        with m.If((handshake.phase == Phase.RECEIVE) & self.valid & self.ready):
            m.d.sync += board.eq(Cat(self.board_row, board))
        with m.If(handshake.phase == Phase.SEND):
            m.d.sync += sent.eq(key)
        lights, presses = list(board)[::-1], list(key)[::-1]

        def rule(name: str, holds: Value) -> None:
            m.d.comb += getattr(self, f"broken_{name}").eq(~ResetSignal() & ~holds)

        # Some key clears a board exactly if each quiet pattern covers an even number of its lights.
        with m.If((handshake.phase == Phase.WAIT) & self.done):
            odd = Cat(
                Cat(light for light, covered in zip(lights, quiet, strict=True) if covered).xor()
                for quiet in linear.solution(puzzle).quiet
            )
            rule("solvable", self.solvable == (odd == 0))

        # The key toggles the lights that are on, and no others.
        with m.If((handshake.phase == Phase.SEND) & (handshake.row == puzzle.rows - 1)):
            rule("key", Cat(puzzle.lit_by(presses)) == Cat(lights))

        return m
