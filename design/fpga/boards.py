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
    high: str = ""  # pins of an ECP5 that must be driven high

    def cores(self) -> list[Core]:
        lights = LightsOut(fewest=True)
        return [lights, Sudoku()] if self.sudoku else [lights]


def _gpio(pins: str) -> str:
    return " ".join(f"gpio_0:{pin}" for pin in pins.split())


BOARDS = {
    "icebreaker": Board("icebreaker:ICEBreakerPlatform", "iceprog"),
    "ulx3s-85f": Board(
        "ulx3s:ULX3S_85F_Platform",
        "openFPGALoader -b ulx3s",
        sudoku=True,
        console={  # least significant bit first; + is the header's gp, and - its gn
            "vga_red": _gpio("0+ 1+ 2+ 3+"),
            "vga_blue": _gpio("0- 1- 2- 3-"),
            "vga_green": _gpio("7+ 8+ 9+ 10+"),
            "vga_hsync": _gpio("7-"),
            "vga_vsync": _gpio("8-"),
            "keyboard_clock": _gpio("22+"),
            "keyboard_data": _gpio("22-"),
            "mouse_clock": _gpio("23+"),
            "mouse_data": _gpio("23-"),
        },
        high="L2",  # the ESP32's GPIO0, or else its firmware may reset the FPGA
    ),
}
