"""Puts the system on a board's pins."""

from typing import Any

from amaranth.build import Attrs, Pins, Resource
from amaranth.hdl import Elaboratable, Module
from amaranth.lib import io

from lightsout.design.fpga.boards import Board
from lightsout.design.fpga.system import System
from lightsout.design.link.frames import BAUD


class Top(Elaboratable):
    def __init__(self, board: Board) -> None:
        self.board = board

    def elaborate(self, platform: Any) -> Module:
        m, board = Module(), self.board

        def buffer(direction: str, port: Any) -> io.Buffer:
            m.submodules += (added := io.Buffer(direction, port))
            return added

        hertz = platform.default_clk_frequency
        m.submodules.system = system = System(board.cores(), round(hertz / BAUD))
        uart = platform.request("uart", dir="-")
        m.d.comb += [system.rx.eq(buffer("i", uart.rx).i), buffer("o", uart.tx).o.eq(system.tx)]

        if board.high:
            pins = Pins(board.high, dir="o")
            platform.add_resources([Resource("high", 0, pins, Attrs(IO_TYPE="LVCMOS33"))])
            m.d.comb += buffer("o", platform.request("high", dir="-")).o.eq(-1)
        return m
