"""Draws the mouse pointer."""

# mypy: disable-error-code=valid-type

import numpy as np
from amaranth.hdl import Module
from amaranth.lib.wiring import In

from lightsout.design.console.drawing.paint import Painter, later, stencil

_ARROW = """
#...........
##..........
#o#.........
#oo#........
#ooo#.......
#oooo#......
#ooooo#.....
#oooooo#....
#ooooooo#...
#oooooooo#..
#ooooooooo#.
#oooooo#####
#oo#ooo#....
#o#.#ooo#...
##..#ooo#...
.....#ooo#..
.....#ooo#..
......###...
"""


class ArrowPainter(Painter):
    """A white arrow with a black outline."""

    tip_x: In(10)  # where it points, from the left
    tip_y: In(10)  # and from the top

    def elaborate(self, platform: object) -> Module:
        m = Module()
        image = np.array([[".#o".index(pixel) for pixel in row] for row in _ARROW.split()])
        pixel = stencil(m, [image], 0, later(m, self.x - self.tip_x), later(m, self.y - self.tip_y))
        m.d.comb += [self.paint.covers.eq(pixel != 0), self.paint.paper.eq(pixel[1].replicate(12))]
        return m
