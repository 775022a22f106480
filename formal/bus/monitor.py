"""The rules of the Wishbone peripheral, as a monitor that sees the bus and the core's own ports.

It assumes nothing about the host, nor about the core. The addresses are those of the manual, and
are written out here so that a change to the design's map fails the proof.
"""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from lightsout.formal.monitor import RowFollower, past

RULES = {
    "replies": "A request is acknowledged in its second cycle, unless it is withdrawn by then.",
    "one_reply": "There is no other acknowledge: none without a request, and no second one.",
    "undisturbed": "The core runs from a start until its answer is in, or an abort. At all other "
    "times it is held in reset, and nothing else that the host does resets it. If it enumerates, "
    "it is asked for more while it runs.",
    "puzzle": "The core is offered the rows that stood in the registers at the start, in order.",
    "read_back": "A puzzle register reads as the bytes that were last written to it while idle.",
    "status": "The status is 0 until the core's whole answer is in, and then gives its verdict. "
    "The busy bit is high exactly while the core runs. Keys that a start asked to skip are counted "
    "off, and are no answer.",
    "answer": "Once solved, each answer register reads as the row that the core sent, until the "
    "next start or abort. At all other times it reads as 0.",
    "cycles": "The cycles register counts from the last row taken to the last done.",
    "interrupt": "irq is high exactly while it is enabled, and a result has not been acknowledged.",
}

CONTROL, STATUS, CYCLES, IRQ_ENABLE, IRQ_PENDING, PUZZLE, ANSWER = 2, 3, 4, 5, 6, 64, 128


class BusMonitor(RowFollower):
    """Watches the Wishbone bus `wb`, and a core that takes so many `rows`."""

    def __init__(self, wb: Any, irq: Value, core: Any, was_running: Value, rows: int) -> None:
        super().__init__(RULES, rows)
        self.wb, self.irq, self.core = wb, irq, core
        self.was_running = was_running  # the core was not reset in the cycle before
        self.written = Signal(len(core.board_row))  # the followed row, as the host wrote it
        self.sent = Signal(len(core.key_row))  # that row of the key, as the core sent it

        self.asked = Signal()  # a request stood unanswered in the cycle before
        self.running = Signal()
        self.rows_in = Signal(range(rows + 1))
        self.cycles = Signal(32)
        self.sending = Signal()  # `done` has come, with `solvable`
        self.rows_out = Signal(range(rows + 1))
        self.solved = Signal()
        self.unsolvable = Signal()
        self.enumerates = hasattr(core, "more")
        self.to_skip = Signal(24)  # keys that are yet to be passed over
        self.enabled = Signal()
        self.pending = Signal()

    def elaborate(self, platform: object) -> Module:
        m, wb, core = Module(), self.wb, self.core
        self.choose_the_row(m)
        self._follow_the_host(m)
        self._follow_the_core(m)

        def reads(name: str, address: Value | int, value: Value) -> None:
            # A reply gives what the register held in the request's first cycle.
            expected = Signal(32, name=f"expected_{name}")
            m.d.sync += expected.eq(value)
            self.rule(m, name, ~(wb.ack & past(m, wb.adr == address)) | (wb.dat_r == expected))

        # An acknowledge ends a request, so together these two give each exactly one.
        due = wb.cyc & wb.stb & self.asked
        self.rule(m, "replies", wb.ack | ~due)
        self.rule(m, "one_reply", ~wb.ack | due)

        # So every puzzle meets a core fresh from reset, and the core's own proofs apply to it.
        self.rule(m, "undisturbed", self.was_running == past(m, self.running))

        if self.enumerates:
            self.rule(m, "undisturbed", core.more | ~self.running)

        offering = self.running & (self.rows_in < self.rows)
        self.rule(m, "puzzle", core.valid == offering)
        with m.If(offering & (self.rows_in == self.followed_row)):
            self.rule(m, "puzzle", core.board_row == self.written)

        for half in range(2):
            place, bits = 2 * self.followed_row + half, slice(32 * half, 32 * half + 32)
            reads("read_back", PUZZLE + place, self.written[bits])
            reads("answer", ANSWER + place, Mux(self.solved, self.sent, 0)[bits])
        reads("status", STATUS, Cat(self.solved, self.unsolvable, self.running) | self.to_skip << 8)
        reads("cycles", CYCLES, self.cycles)
        reads("interrupt", IRQ_ENABLE, self.enabled)
        reads("interrupt", IRQ_PENDING, self.pending)
        self.rule(m, "interrupt", self.irq == self.enabled & self.pending)
        return m

    def writes(self, address: Value | int, byte: int = 0) -> Value:
        """Whether a write to a byte takes effect in this cycle."""
        return self.wb.ack & self.wb.we & (self.wb.adr == address) & self.wb.sel[byte]

    @property
    def starts(self) -> Value:
        return self.writes(CONTROL) & self.wb.dat_w[0]

    @property
    def aborts(self) -> Value:
        return self.writes(CONTROL) & self.wb.dat_w[1]

    def _follow_the_host(self, m: Module) -> None:
        wb = self.wb
        m.d.sync += self.asked.eq(wb.cyc & wb.stb & ~wb.ack)
        for low in range(0, len(self.written), 8):
            half, byte = divmod(low // 8, 4)
            with m.If(self.writes(PUZZLE + 2 * self.followed_row + half, byte) & ~self.running):
                m.d.sync += self.written[low : low + 8].eq(wb.dat_w.word_select(byte, 8))
        with m.If(self.writes(IRQ_ENABLE)):
            m.d.sync += self.enabled.eq(wb.dat_w[0])
        with m.If(self.writes(IRQ_PENDING) & wb.dat_w[0]):
            m.d.sync += self.pending.eq(0)

    def _follow_the_core(self, m: Module) -> None:
        core = self.core

        def finish(verdict: Signal) -> None:
            m.d.sync += [verdict.eq(1), self.running.eq(0), self.pending.eq(1)]

        with m.If(self.aborts | self.starts & ~self.running):
            record = [self.rows_in, self.rows_out, self.sending, self.cycles]
            m.d.sync += Cat(record, self.solved, self.unsolvable, self.pending).eq(0)
            m.d.sync += self.running.eq(~self.aborts)
            for byte in range(1, 4 if self.enumerates else 1):
                written = self.writes(CONTROL, byte) & ~self.aborts
                skip = Mux(written, self.wb.dat_w.word_select(byte, 8), 0)
                m.d.sync += self.to_skip.word_select(byte - 1, 8).eq(skip)
        with m.Elif(self.running & (self.rows_in < self.rows)):
            m.d.sync += self.rows_in.eq(self.rows_in + (core.valid & core.ready))
        with m.Elif(self.running):
            with m.If(~self.sending | (self.to_skip != 0)):
                m.d.sync += self.cycles.eq(self.cycles + (self.cycles != 2**32 - 1))
            with m.If(~self.sending):
                m.d.sync += self.sending.eq(core.done & core.solvable)
                with m.If(core.done & ~core.solvable):
                    finish(self.unsolvable)
            with m.Elif(core.key_valid):
                m.d.sync += self.rows_out.eq(self.rows_out + 1)
                with m.If(self.rows_out == self.followed_row):
                    m.d.sync += self.sent.eq(core.key_row)
                with m.If((self.rows_out == self.rows - 1) & (self.to_skip == 0)):
                    finish(self.solved)
                with m.Elif(self.rows_out == self.rows - 1):
                    m.d.sync += [self.sending.eq(0), self.rows_out.eq(0)]
                    m.d.sync += self.to_skip.eq(self.to_skip - 1)
