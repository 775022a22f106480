"""A PS/2 keyboard, in the scan code set 2 that it powers up in."""

import enum

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import Out

from lightsout.design.console.inputs.ps2 import Ps2Pins, Ps2Port, Timer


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

# Extended codes have bit 8 set. Each digit has a key in the top row, and one on the keypad.
_DIGITS = [
    (0x45, 0x70, 0x66, 0x29, 0x171),  # Backspace, Space and Delete too
    *zip(
        b"\x16\x1e\x26\x25\x2e\x36\x3d\x3e\x46",
        b"\x69\x72\x7a\x6b\x73\x74\x6c\x75\x7d",
        strict=True,
    ),
]
_ARROWS = {0x175: Arrow.UP, 0x172: Arrow.DOWN, 0x16B: Arrow.LEFT, 0x174: Arrow.RIGHT}


class Keyboard(wiring.Component):
    """Reports presses of the keys that the games use. It needs no start-up exchange.

    A damaged byte may have been a prefix, so the code that follows it closely is dropped.
    """

    def __init__(self, hertz: int) -> None:
        self.hertz = hertz
        super().__init__({"pins": Out(Ps2Pins), "key": Out(KEYSTROKE)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = Ps2Port(self.hertz)
        wiring.connect(m, port.pins, wiring.flipped(self.pins))
        code, timer = port.received.payload, Timer(m, self.hertz, _GAP)
        ignored, extended = Signal(), Signal()

        m.d.sync += self.key.eq(0)
        with m.If(port.fault | port.received.valid & (code == _RELEASED)):
            m.d.sync += ignored.eq(1)
            timer.start(_GAP)
        with m.Elif(port.received.valid & (code == _EXTENDED)):
            m.d.sync += extended.eq(1)
            timer.start(_GAP)
        with m.Elif(port.received.valid | timer.over):
            m.d.sync += [ignored.eq(0), extended.eq(0)]

        with m.If(port.received.valid & ~ignored), m.Switch(Cat(code, extended)):
            for digit, codes in enumerate(_DIGITS):
                with m.Case(*codes):
                    m.d.sync += [self.key.typed.eq(1), self.key.digit.eq(digit)]
            for arrow_code, arrow in _ARROWS.items():
                with m.Case(arrow_code):
                    m.d.sync += self.key.arrow.eq(arrow)
        return m
