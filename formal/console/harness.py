"""The circuits that SymbiYosys is given for the console. Their inputs are free in every cycle."""

from amaranth.hdl import Cat, Module
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from lightsout.design.console.games.sudoku import Author, SudokuGame
from lightsout.design.console.layout import Button
from lightsout.design.console.vga import Vga
from lightsout.formal.console.clues import ClueMonitor
from lightsout.formal.console.invariants import invariants
from lightsout.formal.console.video import VideoMonitor
from lightsout.formal.harness import Named, state


class PartHarness(wiring.Component):
    """Has the ports of the part, and a bit for each of the monitor's rules and covers."""

    def __init__(
        self, part: wiring.Component, monitor: VideoMonitor | ClueMonitor, invariants: Named
    ) -> None:
        self._part, self._monitor, self._invariants = part, monitor, invariants
        verdicts = {"broken": Out(len(monitor.broken)), "covered": Out(len(monitor.covers))}
        super().__init__({"port": Out(part.signature)} | verdicts)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.part, m.submodules.monitor = self._part, (monitor := self._monitor)
        wiring.connect(m, self._part, wiring.flipped(self.port))
        m.d.comb += self.broken.eq(Cat(monitor.broken.values()))
        m.d.comb += self.covered.eq(Cat(monitor.covers.values()))
        state(m, monitor.broken, self._invariants, covers={})
        return m


def video() -> PartHarness:
    monitor = VideoMonitor(vga := Vga())
    return PartHarness(vga, monitor, invariants(vga, monitor))


def clues() -> PartHarness:
    return PartHarness(game := SudokuGame(), ClueMonitor(game, Author.CLUE, Button.FIX), {})
