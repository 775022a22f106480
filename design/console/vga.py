"""Video timing: 640×480 at 60 Hz."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

PIXEL_HERTZ = 25_200_000
"""0.1% above the nominal 25.175 MHz, where 0.5% is allowed. A frame then lasts exactly 1/60 s."""

WIDTH, HEIGHT = 640, 480
COLOUR = data.StructLayout({"blue": 4, "green": 4, "red": 4})  # so that it reads as 0xRGB

# The sync pulse, the back porch, the picture and the front porch.
_LINE = (96, 48, WIDTH, 16)
_FRAME = (2, 33, HEIGHT, 10)

VgaPins = wiring.Signature(
    {
        "hsync": Out(1, init=1),  # low at the start of each line
        "vsync": Out(1, init=1),  # low at the start of each frame
        **{name: Out(4) for name, _ in COLOUR},  # each colour's level; 0 outside the picture
    }
)


class Vga(wiring.Component):
    """Asks for the pixel at `x` and `y`, and takes its `colour` in the next cycle.

    The pins are registered, so they show it one cycle later still. Both syncs are active low.
    """

    x: Out(10)  # the pixel asked for, from the left; WIDTH or more outside the picture
    y: Out(10)  # likewise, from the top
    colour: In(12)  # that pixel's 0xRGB, a cycle later
    pins: Out(VgaPins)  # to the monitor

    def __init__(self) -> None:
        self._column = Signal(range(sum(_LINE)), name="column")
        self._line = Signal(range(sum(_FRAME)), name="line")
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m, pins = Module(), self.pins

        def axis(count: Signal, parts: tuple[int, ...], place: Signal, sync: Signal) -> Value:
            """Drives one coordinate and one sync. Returns whether the count is in the picture."""
            pulse, porch, size, _ = parts
            early = Signal(init=1, name=f"{count.name}_sync")
            m.d.comb += place.eq(count - pulse - porch)  # before the picture, it wraps to above it
            m.d.sync += [early.eq(count >= pulse), sync.eq(early)]
            return place < size

        across = axis(self._column, _LINE, self.x, pins.hsync)
        down = axis(self._line, _FRAME, self.y, pins.vsync)
        visible = Signal()
        m.d.sync += visible.eq(across & down)
        m.d.sync += Cat(pins.blue, pins.green, pins.red).eq(Mux(visible, self.colour, 0))

        m.d.sync += self._column.eq(self._column + 1)
        with m.If(self._column == sum(_LINE) - 1):
            m.d.sync += self._column.eq(0)
            m.d.sync += self._line.eq(Mux(self._line == sum(_FRAME) - 1, 0, self._line + 1))
        return m
