"""Draws lines of text in boxes."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.drawing import font
from lightsout.design.console.drawing.paint import PAINT, pick, stencil
from lightsout.design.console.layout import Box, divide

_GLYPHS = [font.small(character) for character in font.CHARACTERS]
_HEIGHT, _WIDTH = _GLYPHS[0].shape
_LENGTH = 16
_BITS = len(_GLYPHS).bit_length()

TEXT = data.StructLayout({"characters": data.ArrayLayout(_BITS, _LENGTH), "odd": 1})
LABEL = data.StructLayout({"shown": 1, "text": TEXT, "paper": 12, "ink": 12})


def text(template: str, *numerals: Value) -> Value:
    """A centred line. Each # stands for the next of the `numerals`."""
    fill = iter(numerals)
    line = (" " * ((_LENGTH - len(template)) // 2) + template).ljust(_LENGTH)
    codes = (
        next(fill) if each == "#" else Const(font.CHARACTERS.index(each), _BITS) for each in line
    )
    return Cat(codes, len(template) % 2)


def numeral(digit: Value, shown: Value | int = 1) -> Value:
    """The character of a decimal digit, or a blank."""
    code = Mux(shown, digit + font.CHARACTERS.index("0"), font.CHARACTERS.index(" "))
    return Cat(code, Const(0, _BITS))[:_BITS]


class LabelPainter(wiring.Component):
    """Draws each of the `labels` that is shown in its box, with the corners rounded off."""

    def __init__(self, boxes: Sequence[Box]) -> None:
        self.boxes = boxes
        super().__init__(
            {
                "x": In(10),  # the pixel asked for, from the left
                "y": In(10),  # and from the top
                "labels": In(LABEL).array(len(boxes)),  # the text and colours for each box
                "paint": Out(PAINT),  # that pixel, `LATENCY` cycles later
            }
        )

    def elaborate(self, platform: object) -> Module:
        m, paint = Module(), self.paint
        label, x, y, height = Signal(LABEL), Signal(8), Signal(6), Signal(6)
        left, top = Signal(10), Signal(10)
        m.d.sync += [label.eq(0), x.eq(self.x - left), y.eq(self.y - top)]
        for box, each in zip(self.boxes, self.labels, strict=True):
            with m.If(each.shown & box.holds(self.x, self.y)):
                m.d.comb += [left.eq(box.left), top.eq(box.top)]
                m.d.sync += [label.eq(each), height.eq(box.height)]

        # A line of odd length starts half a character later, and so ends with a blank.
        along = Signal(8)
        m.d.comb += along.eq(Mux(label.text.odd, x - _WIDTH // 2, x))
        place, within = divide(m, along, 0, _WIDTH, _LENGTH)
        code = pick(m, label.text.characters, place)
        row = y - (height - _HEIGHT + 2)[1:6]
        m.d.comb += paint.level.eq(stencil(m, _GLYPHS, code, within, row))

        def within_edge(pixels: int, place: Value, size: Value | int) -> Value:
            return (place < pixels) | (place >= size - pixels)

        corner = [
            within_edge(n, x, _LENGTH * _WIDTH) & within_edge(3 - n, y, height) for n in (1, 2)
        ]
        m.d.sync += paint.covers.eq(label.shown & ~Cat(corner).any())
        m.d.sync += [paint.paper.eq(label.paper), paint.ink.eq(label.ink)]
        return m
