"""The published timing of 640×480 at 60 Hz, as a monitor that measures it at the pins.

It knows the beam's place as a screen does: by counting from the falling edges of the syncs.
"""

from typing import Any

from amaranth.hdl import Cat, Module, Mux, Signal

from lightsout.formal.monitor import Monitor, ever, past

RULES = {
    "start": "Within a line of a reset, both syncs fall together.",
    "hsync": "From then on hsync falls every 800 cycles, and is low for 96 of them.",
    "vsync": "vsync falls with every 525th fall of hsync, and is low for exactly two lines.",
    "blanking": "The colours are 0 but for 640 cycles from the 144th of a line, in 480 lines from "
    "the 35th of a frame.",
    "picture": "There each pixel has the colour that was given for its x and y.",
}
COVERS = {
    "last_pixel": "The bottom right pixel is shown, and is not black.",
    "next_frame": "A whole frame goes by, and the next begins.",
}


class VideoMonitor(Monitor):
    """Also raises `covered[name]` as each of `COVERS` happens."""

    def __init__(self, vga: Any) -> None:
        self.vga = vga
        super().__init__(RULES)
        self.covered = {name: Signal(name=f"covers_{name}") for name in COVERS}
        self.locked = Signal()  # vsync has fallen
        self.column = Signal(10)  # the cycles since hsync fell, or since the reset
        self.line = Signal(10)  # the falls of hsync since vsync fell

    def elaborate(self, platform: object) -> Module:
        m, vga, pins = Module(), self.vga, self.vga.pins

        new_line, new_frame = (~sync & ~past(m, ~sync) for sync in (pins.hsync, pins.vsync))
        was_locked, was_column, was_line = (
            ever(m, new_frame),
            past(m, self.column),
            past(m, self.line),
        )
        m.d.comb += [
            self.locked.eq(was_locked | new_frame),
            self.column.eq(Mux(new_line, 0, was_column + 1)),
            self.line.eq(Mux(new_frame, 0, was_line + new_line)),
        ]

        with m.If(~was_locked):
            self.rule(m, "start", (pins.hsync == pins.vsync) & (self.column < 800))
        with m.Else():
            self.rule(
                m, "hsync", (new_line == (was_column == 799)) & (pins.hsync == (self.column >= 96))
            )
            due = new_line & (was_line == 524)
            self.rule(m, "vsync", (new_frame == due) & (pins.vsync == (self.line >= 2)))

        # A screen takes its black level from outside the picture.
        x, y, colour = self.column - 144, self.line - 35, Cat(pins.blue, pins.green, pins.red)
        asked = (past(m, past(m, vga.x)) == x) & (past(m, past(m, vga.y)) == y)
        given = past(m, vga.colour)
        with m.If(self.locked & (x >= 0) & (x < 640) & (y >= 0) & (y < 480)):
            self.rule(m, "picture", asked & (colour == given))
            m.d.comb += self.covered["last_pixel"].eq((x == 639) & (y == 479) & (colour != 0))
        with m.Else():
            self.rule(m, "blanking", colour == 0)
        m.d.comb += self.covered["next_frame"].eq(was_locked & new_frame)
        return m
