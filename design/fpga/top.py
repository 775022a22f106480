"""Puts the system on a board's pins."""

from typing import Any

from amaranth.build import Attrs, Pins, Resource
from amaranth.hdl import Elaboratable, Module
from amaranth.lib import io

from lightsout.design.console.vga import PIXEL_HERTZ
from lightsout.design.fpga import clock
from lightsout.design.fpga.boards import Board
from lightsout.design.fpga.system import System
from lightsout.design.link.frames import BAUD


class Top(Elaboratable):
    """It runs on the board's oscillator, or with a console on the pixel clock."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def elaborate(self, platform: Any) -> Module:
        m, board = Module(), self.board

        def buffer(direction: str, port: Any) -> io.Buffer:
            m.submodules += (added := io.Buffer(direction, port))
            return added

        def extra(name: str, pins: str, direction: str, pull: str = "NONE") -> io.Buffer:
            """Pins that the platform has no resource for."""
            attributes = Attrs(IO_TYPE="LVCMOS33", PULLMODE=pull)
            platform.add_resources([Resource(name, 0, Pins(pins, dir=direction), attributes)])
            return buffer(direction, platform.request(name, dir="-"))

        hertz = platform.default_clk_frequency
        if board.console:
            oscillator = buffer("i", platform.request(platform.default_clk, dir="-")).i
            clock.add_plls(m, oscillator, round(hertz), PIXEL_HERTZ)
            hertz = PIXEL_HERTZ
        system = System(board.cores(), round(hertz / BAUD), console=bool(board.console))
        m.submodules.system = system

        uart = platform.request("uart", dir="-")
        m.d.comb += [system.rx.eq(buffer("i", uart.rx).i), buffer("o", uart.tx).o.eq(system.tx)]
        if board.pulled_up:
            extra("pulled_up", board.pulled_up, "i", pull="UP")
        for name, pins in board.console.items():
            device, signal = name.split("_")
            ports = getattr(system, device)
            if device == "vga":
                m.d.comb += extra(name, pins, "o").o.eq(getattr(ports, signal))
            else:  # open collector
                line = extra(name, pins, "io", pull="UP")
                m.d.comb += [line.o.eq(0), line.oe.eq(getattr(ports, f"pull_{signal}"))]
                m.d.comb += getattr(ports, signal).eq(line.i)
        return m
