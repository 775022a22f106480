"""What every part of the picture is made of."""

from collections.abc import Iterable, Sequence

from amaranth.hdl import Array, Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.drawing.font import Image

BACKGROUND = 0x123  # colours are 0xRGB

PAINT = data.StructLayout({"covers": 1, "paper": 12, "ink": 12, "level": 2})
"""A pixel of one layer. Unless it `covers`, the layer below shows. Its colour is a blend of the
background `paper` and the foreground `ink`: all paper at `level` 0, and all ink at 3."""

LATENCY = 2
"""From `x` and `y` to a painter's paint: a cycle to find what is there, one to look it up."""


class Painter(wiring.Component):
    """Draws one layer of the picture, a pixel at a time. Each adds ports for what it shows."""

    x: In(10)  # the pixel asked for, from the left
    y: In(10)  # and from the top
    paint: Out(PAINT)  # that pixel, `LATENCY` cycles later


def later(m: Module, value: Value) -> Signal:
    """A value, one cycle later."""
    held = Signal.like(value, reset_less=True)
    m.d.sync += held.eq(value)
    return held


def pick(m: Module, items: Iterable[Value], index: Value) -> Signal:
    """A multiplexer. Picking by a computed offset would make a shifter, which is far larger."""
    choices = list(items)
    picked = Signal.like(choices[0], name="picked")
    m.d.comb += picked.eq(Array(choices)[index])
    return picked


def stencil(m: Module, images: Sequence[Image], index: Value | int, x: Value, y: Value) -> Value:
    """A pixel of one of some images in a ROM, one cycle later. Outside the image, it is 0."""
    height, width = images[0].shape
    rows = [sum(int(level) << 2 * n for n, level in enumerate(row)) for i in images for row in i]
    m.submodules += (rom := memory.Memory(shape=2 * width, depth=len(rows), init=rows))
    port, inside, column = rom.read_port(), Signal(), Signal(range(width))
    m.d.comb += port.addr.eq(index * height + y)
    m.d.sync += [inside.eq((x >= 0) & (x < width) & (y >= 0) & (y < height)), column.eq(x)]
    return Mux(inside, port.data.word_select(column, 2), 0)


def blend(paint: data.View) -> Value:
    """The colour of a paint."""

    def channel(number: int) -> Value:
        paper, ink = paint.paper.word_select(number, 4), paint.ink.word_select(number, 4)
        light, heavy = (5 * paper + 3 * ink)[3:7], (3 * paper + 5 * ink)[3:7]
        return Cat(paper, light, heavy, ink).word_select(paint.level, 4)

    return Cat(map(channel, range(3)))
