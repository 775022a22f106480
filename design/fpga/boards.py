"""The boards that there are builds for."""

from dataclasses import dataclass, field

from lightsout.design.bus.peripheral import Core
from lightsout.design.lights.core import LightsOut
from lightsout.design.sudoku.core import Sudoku


@dataclass(frozen=True)
class Board:
    """Any iCE40 or ECP5 board of `amaranth_boards` that has a `uart` will do."""

    platform: str  # its module and class there
    programmer: str  # the command that takes the bitstream's path
    sudoku: bool = False
    console: dict[str, str] = field(default_factory=dict)  # its pins; it needs Sudoku and an ECP5
    pulled_up: str = ""  # pins of an ECP5 that must not be left to its default pull-down

    def cores(self) -> list[Core]:
        lights = LightsOut(fewest=True)
        return [lights, Sudoku(enumerate=True)] if self.sudoku else [lights]


def _gpio(pins: str) -> str:
    return " ".join(f"gpio_0:{pin}" for pin in pins.split())


BOARDS = {
    "icebreaker": Board("icebreaker:ICEBreakerPlatform", "iceprog"),
    "ulx3s-85f": Board(
        "ulx3s:ULX3S_85F_Platform",
        "openFPGALoader -b ulx3s",
        sudoku=True,
        console={  # least significant bit first; + is the header's gp, and - its gn
            "vga_red": _gpio("10- 9- 8- 7-"),
            "vga_blue": _gpio("10+ 9+ 8+ 7+"),
            "vga_green": _gpio("3- 2- 1- 0-"),
            "vga_hsync": _gpio("3+"),
            "vga_vsync": _gpio("2+"),
            "keyboard_clock": _gpio("22+"),
            "keyboard_data": _gpio("22-"),
            "mouse_clock": _gpio("23+"),
            "mouse_data": _gpio("23-"),
        },
        # The ESP32's GPIO0 must be high, or else its firmware may reset the FPGA. It is F1 from
        # board version 3.1.6, and L2 before. The other pin goes to the ESP32 too, so neither is
        # driven.
        pulled_up="F1 L2",
    ),
}
