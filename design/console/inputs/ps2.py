"""The host's end of a PS/2 cable."""

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import cdc, stream, wiring
from amaranth.lib.wiring import In, Out

Ps2Pins = wiring.Signature(
    {
        "clock": In(1, init=1),  # the level of the clock line, which the device drives
        "data": In(1, init=1),  # the level of the data line
        "pull_clock": Out(1),  # pull the clock line low
        "pull_data": Out(1),  # pull the data line low
    }
)
"""Both lines are open-collector: the host reads their levels, and may pull them low."""

# In seconds. A device's clock has a period of 60 to 100 µs.
_SETTLED = 2e-6  # a shorter pulse on the clock is a glitch
_CUT_OFF = 150e-6  # a longer pause ends a frame
_INHIBIT = 110e-6  # to send, the host first holds the clock low for at least 100 µs
_REQUEST = 10e-6  # and then the data too
_TAKEN = 20e-3  # a device has 15 ms to start its clock, and 2 ms for the frame


class Timer:
    """Counts down in a module's own logic, and rests at 0."""

    def __init__(self, m: Module, hertz: int, longest: float) -> None:
        self._m, self._hertz = m, hertz
        self._left = Signal(range(round(longest * hertz) + 1), name="timer")
        with m.If(self._left != 0):
            m.d.sync += self._left.eq(self._left - 1)

    def start(self, seconds: float) -> None:
        self._m.d.sync += self._left.eq(round(seconds * self._hertz))

    def go(self, state: str, condition: Value, seconds: float = 0) -> None:
        """On a condition, the module's state machine enters `state`, with this much time."""
        with self._m.If(condition):
            self.start(seconds)
            self._m.next = state

    @property
    def over(self) -> Value:
        return self._left == 0


class Ps2Host(wiring.Component):
    """Anything at the host's end of a cable. `hertz` is the rate of its own clock."""

    pins: Out(Ps2Pins)  # to the device

    def __init__(self, hertz: int) -> None:
        self.hertz = hertz
        super().__init__()


class Ps2Port(Ps2Host):
    """Receives and sends bytes, in frames of a start bit, eight bits, odd parity and a stop bit.

    Every state but the idle one has a time limit, so a device that falls silent cannot hang it.
    """

    received: Out(stream.Signature(8, always_ready=True))  # each intact byte
    fault: Out(1)  # high for a cycle in place of a byte that is damaged or cut off
    send: In(stream.Signature(8))  # bytes for the device; one that it does not take is dropped

    def elaborate(self, platform: object) -> Module:
        m, pins = Module(), self.pins
        clock, falls, data = self._levels(m)
        timer = Timer(m, self.hertz, _TAKEN)
        bits, edges = Signal(10), Signal(range(11))  # the falling edges so far
        m.d.comb += self.received.payload.eq(bits[1:9])

        with m.FSM():
            with m.State("idle"):
                m.d.sync += [edges.eq(0), pins.pull_data.eq(0)]
                m.d.comb += self.send.ready.eq(clock & ~falls)
                with m.If(falls):
                    m.d.sync += [bits.eq(data << 9), edges.eq(1)]
                    timer.start(_CUT_OFF)
                    m.next = "receiving"
                with m.Elif(self.send.valid & self.send.ready):
                    m.d.sync += bits.eq(Cat(self.send.payload, ~self.send.payload.xor(), 1))
                    m.d.sync += pins.pull_clock.eq(1)
                    timer.start(_INHIBIT)
                    m.next = "inhibiting"
            with m.State("receiving"):
                with m.If(falls & (edges < 10)):
                    m.d.sync += [bits.eq(Cat(bits[1:], data)), edges.eq(edges + 1)]
                    timer.start(_CUT_OFF)
                with m.Elif(falls | timer.over):
                    intact = falls & ~bits[0] & bits[1:].xor() & data
                    m.d.comb += [self.received.valid.eq(intact), self.fault.eq(~intact)]
                    m.next = "idle"
            with m.State("inhibiting"), m.If(timer.over):
                m.d.sync += pins.pull_data.eq(1)  # the start bit
                timer.start(_REQUEST)
                m.next = "requesting"
            with m.State("requesting"), m.If(timer.over):
                m.d.sync += pins.pull_clock.eq(0)
                timer.start(_TAKEN)
                m.next = "sending"
            with m.State("sending"):
                with m.If(falls & (edges < 10)):
                    m.d.sync += [
                        pins.pull_data.eq(~bits[0]),
                        bits.eq(bits[1:]),
                        edges.eq(edges + 1),
                    ]
                with m.Elif(falls | timer.over):  # the eleventh edge is the device's acknowledge
                    m.next = "idle"
        return m

    def _levels(self, m: Module) -> tuple[Signal, Signal, Signal]:
        """The clock without its glitches, whether that falls in this cycle, and the data."""
        raw, data = Signal(init=1), Signal(init=1)
        for pin, level in ((self.pins.clock, raw), (self.pins.data, data)):
            m.submodules += cdc.FFSynchronizer(pin, level, init=1, reset_less=False)
        clock, falls, timer = Signal(init=1), Signal(), Timer(m, self.hertz, _SETTLED)
        with m.If(raw == clock):
            timer.start(_SETTLED)
        with m.Elif(timer.over):
            timer.start(_SETTLED)
            m.d.sync += clock.eq(raw)
            m.d.comb += falls.eq(clock)
        return clock, falls, data
