"""A PS/2 keyboard, in the scan code set 2 that it powers up in."""

import enum

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import Out

from lightsout.design.console.inputs.ps2 import Ps2Host, Timer
from lightsout.design.console.inputs.startup import ACKNOWLEDGE, PASSED, StartingPort


class Arrow(enum.Enum):
    NONE = 0
    UP = 1
    DOWN = 2
    LEFT = 3
    RIGHT = 4


KEYSTROKE = data.StructLayout({"typed": 1, "digit": 4, "arrow": Arrow})
"""It lasts one cycle. The digit 0 erases."""

_RELEASED, _EXTENDED = 0xF0, 0xE0
_GAP = 20e-3  # the longest pause within the codes of one key, in seconds

# The keys of each digit from 0 on. Extended codes have bit 8 set.
_TOP_ROW = (0x45, 0x16, 0x1E, 0x26, 0x25, 0x2E, 0x36, 0x3D, 0x3E, 0x46)
_KEYPAD = (0x70, 0x69, 0x72, 0x7A, 0x6B, 0x73, 0x74, 0x6C, 0x75, 0x7D)
_ERASERS = (0x66, 0x29, 0x171)  # Backspace, Space and Delete
_ARROWS = {0x175: Arrow.UP, 0x172: Arrow.DOWN, 0x16B: Arrow.LEFT, 0x174: Arrow.RIGHT}


class Keyboard(Ps2Host):
    """Starts the keyboard, and reports presses of the keys that the games use.

    Keys count whether or not it has been started: no reply to a command has the code of a key.
    A damaged byte may have been a prefix, so the code that follows it closely is dropped.
    """

    key: Out(KEYSTROKE)  # the key that goes down in this cycle, if any

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = StartingPort(self.hertz)
        wiring.connect(m, port.pins, wiring.flipped(self.pins))
        code, timer = port.received.payload, Timer(m, self.hertz, _GAP)
        ignored, extended = Signal(), Signal()

        # A keyboard that is plugged in reports its self-test. Some do so with bad parity, over and
        # over, until they hear from the host.
        m.d.comb += port.reset_again.eq(port.received.valid & (code == PASSED))
        m.d.comb += port.enable_again.eq(port.fault)
        # An acknowledge may come between the codes of a key, and must not use up their prefix.
        arrives = port.received.valid & (code != ACKNOWLEDGE)

        m.d.sync += self.key.eq(0)
        with m.If(port.fault | arrives & (code == _RELEASED)):
            m.d.sync += ignored.eq(1)
            timer.start(_GAP)
        with m.Elif(arrives & (code == _EXTENDED)):
            m.d.sync += extended.eq(1)
            timer.start(_GAP)
        with m.Elif(arrives | timer.over):
            m.d.sync += [ignored.eq(0), extended.eq(0)]

        with m.If(arrives & ~ignored), m.Switch(Cat(code, extended)):
            for digit, codes in enumerate(zip(_TOP_ROW, _KEYPAD, strict=True)):
                with m.Case(*codes, *_ERASERS * (digit == 0)):
                    m.d.sync += [self.key.typed.eq(1), self.key.digit.eq(digit)]
            for arrow_code, arrow in _ARROWS.items():
                with m.Case(arrow_code):
                    m.d.sync += self.key.arrow.eq(arrow)
        return m
