"""Starts a PS/2 device. The exchange is the same for a keyboard and a mouse."""

from amaranth.hdl import Module
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.inputs.ps2 import Ps2Host, Ps2Port, Timer

_RESET, _ENABLE = 0xFF, 0xF4
ACKNOWLEDGE = 0xFA
PASSED = 0xAA  # a device's self-test, at power-up and after a reset
# In seconds.
_SELF_TEST = 1.0
_REPLY = 50e-3  # 17 ms for a command to go out, and 20 ms for its reply


class StartingPort(Ps2Host):
    """A port that resets its device once a second until it answers, and then enables it.

    A device that does not acknowledge "enable" is reset again.
    """

    received: Out(stream.Signature(8, always_ready=True))  # each intact byte, replies included
    fault: Out(1)  # high for a cycle in place of a byte that is damaged or cut off
    started: Out(1)  # the device is enabled, and owes no reply
    enable_again: In(1)  # once started: makes the device drop what it was sending, and begin anew
    reset_again: In(1)  # once started: goes through the whole exchange

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = Ps2Port(self.hertz)
        wiring.connect(m, port.pins, wiring.flipped(self.pins))
        wiring.connect(m, port.received, wiring.flipped(self.received))
        m.d.comb += self.fault.eq(port.fault)
        arrives, byte = port.received.valid, port.received.payload
        acknowledged, passed = arrives & (byte == ACKNOWLEDGE), arrives & (byte == PASSED)
        timer = Timer(m, self.hertz, _SELF_TEST)

        with m.FSM():
            with m.State("reset"):
                m.d.comb += [port.send.valid.eq(1), port.send.payload.eq(_RESET)]
                timer.go("reset sent", port.send.ready, _SELF_TEST)
            with m.State("reset sent"):
                # A device that passes its test unasked was just plugged in, and missed the reset.
                timer.go("reset", timer.over | passed)
                timer.go("self-test", acknowledged, _SELF_TEST)
            with m.State("self-test"):
                timer.go("reset", timer.over)
                timer.go("identity", passed, _REPLY)
            with m.State("identity"):  # a mouse sends one more byte, and a keyboard none
                timer.go("enable", arrives | timer.over)
            with m.State("enable"):
                m.d.comb += [port.send.valid.eq(1), port.send.payload.eq(_ENABLE)]
                timer.go("enable sent", port.send.ready, _REPLY)
            with m.State("enable sent"):
                timer.go("reset", timer.over)
                timer.go("started", acknowledged)
            with m.State("started"):
                m.d.comb += self.started.eq(1)
                timer.go("enable", self.enable_again)
                timer.go("reset", self.reset_again)
        return m
