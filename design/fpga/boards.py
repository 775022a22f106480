"""The boards that there are builds for."""

from dataclasses import dataclass

from lightsout.design.bus.peripheral import Core
from lightsout.design.lights.core import LightsOut
from lightsout.design.sudoku.core import Sudoku


@dataclass(frozen=True)
class Board:
    """Any iCE40 or ECP5 board of `amaranth_boards` that has a `uart` will do."""

    platform: str  # its module and class there
    programmer: str  # the command that takes the bitstream's path
    sudoku: bool = False
    high: str = ""  # pins that must be driven high

    def cores(self) -> list[Core]:
        lights = LightsOut(fewest=True)
        return [lights, Sudoku()] if self.sudoku else [lights]


BOARDS = {
    "icebreaker": Board("icebreaker:ICEBreakerPlatform", "iceprog"),
    "ulx3s-85f": Board(
        "ulx3s:ULX3S_85F_Platform",
        "openFPGALoader -b ulx3s",
        sudoku=True,
        high="L2",  # the ESP32's GPIO0, or else its firmware may reset the FPGA
    ),
}
