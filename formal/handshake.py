"""The five handshake rules, as a monitor that sees only a solver's ports."""

import enum
from typing import Any

from amaranth.hdl import Elaboratable, Module, Mux, ResetSignal, Signal, Value

from lightsout.formal.contract import HANDSHAKE_RULES, LONGEST_STALL


class Phase(enum.Enum):
    RECEIVE = 0  # the board's rows are coming in
    WAIT = 1  # the last row is in, and `done` is due
    SEND = 2  # the key's rows are going out


class HandshakeMonitor(Elaboratable):
    """Follows a solver through its phases, and raises `broken[rule]` in a cycle that breaks a rule.

    It is ordinary hardware, without assertions, so SymbiYosys, the simulator and the checker can
    all run this one statement of the rules. The domain's reset is the solver's `resetn`.
    Without a `deadline`, that rule is left out.
    """

    def __init__(self, solver: Any, rows: int, deadline: int | None = None) -> None:
        self.solver, self.rows, self.deadline = solver, rows, deadline
        rules = [name for name in HANDSHAKE_RULES if deadline or name != "deadline"]
        self.broken = {name: Signal(name=f"broken_{name}") for name in rules}
        self.phase = Signal(Phase)
        self.row = Signal(range(rows))  # the row that is next to come in or go out
        self.waited = Signal(range(deadline or 1))  # cycles in WAIT before this one
        self.stalled = Signal(range(LONGEST_STALL + 1))  # cycles since `ready` was last high
        self.was_reset = Signal(init=1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        self._follow(m)
        solver = self.solver

        def rule(name: str, holds: Value) -> Any:
            # While the reset is held, the outputs are free.
            return self.broken[name].eq(~ResetSignal() & ~holds)

        # A reset leaves the solver idle. The monitor forgets its own phase as well, so a solver
        # that remembers a board goes on to break one of the other rules.
        with m.If(self.was_reset):
            m.d.comb += rule("reset", solver.ready & ~solver.done & ~solver.key_valid)

        # The first `done` ends the wait, so each board gets a single pulse.
        with m.If(self.phase != Phase.WAIT):
            m.d.comb += rule("done", ~solver.done)

        # The first cycle of the wait is cycle 1.
        if self.deadline:
            with m.If((self.phase == Phase.WAIT) & (self.waited == self.deadline - 1)):
                m.d.comb += rule("deadline", solver.done)

        # The key's rows follow `done` at once, without a gap, and nothing else is marked as one.
        m.d.comb += rule("key_valid", solver.key_valid == (self.phase == Phase.SEND))

        # A busy solver takes no row. An idle one is ready. Between rows it may pause, briefly.
        with m.If(self.phase != Phase.RECEIVE):
            m.d.comb += rule("ready", ~solver.ready)
        with m.Elif((self.row == 0) | (self.stalled == LONGEST_STALL)):
            m.d.comb += rule("ready", solver.ready)

        return m

    def _follow(self, m: Module) -> None:
        """Keep track of where in the exchange the solver should be."""
        solver = self.solver

        def next_row(after_the_last: Phase) -> None:
            m.d.sync += self.row.eq(self.row + 1)
            with m.If(self.row == self.rows - 1):
                m.d.sync += [self.row.eq(0), self.phase.eq(after_the_last)]

        m.d.sync += [self.was_reset.eq(0), self.waited.eq(0), self.stalled.eq(0)]
        with m.Switch(self.phase):
            with m.Case(Phase.RECEIVE):
                with m.If(~solver.ready):
                    m.d.sync += self.stalled.eq(self.stalled + 1)
                with m.Elif(solver.valid):
                    next_row(Phase.WAIT)
            with m.Case(Phase.WAIT):
                with m.If(solver.done):
                    m.d.sync += self.phase.eq(Mux(solver.solvable, Phase.SEND, Phase.RECEIVE))
                with m.Else():
                    m.d.sync += self.waited.eq(self.waited + 1)
            with m.Case(Phase.SEND):
                next_row(Phase.RECEIVE)
