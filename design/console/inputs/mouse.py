"""A PS/2 mouse, and the pointer that it moves."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value, signed
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.console.inputs.ps2 import Ps2Host, Timer
from lightsout.design.console.inputs.startup import StartingPort
from lightsout.design.console.vga import HEIGHT, WIDTH

REPORT = data.StructLayout({"left": 1, "right": 1, "dx": signed(9), "dy": signed(9)})
"""The buttons that are held, and the movement to the right and upwards."""

_HEADER = data.StructLayout(
    dict.fromkeys(["left", "right", "middle", "one", "x_sign", "y_sign", "x_over", "y_over"], 1)
)
_GAP = 20e-3  # the longest pause within a packet, in seconds


class Mouse(Ps2Host):
    """Starts the mouse, and reads its packets.

    After a damaged or unfinished packet it sends "enable" again, which makes the mouse begin a new
    packet. That also starts a mouse that is plugged in later: the two bytes that a mouse sends at
    power-up look like an unfinished packet.
    """

    reports: Out(stream.Signature(REPORT, always_ready=True))  # one for each intact packet

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.port = port = StartingPort(self.hertz)
        wiring.connect(m, port.pins, wiring.flipped(self.pins))
        arrives, byte = port.received.valid, port.received.payload
        timer, header, across = Timer(m, self.hertz, _GAP), Signal(_HEADER), Signal(8)

        with m.FSM():
            with m.State("header"), m.If(port.started):
                m.d.sync += header.eq(byte)
                timer.go("damaged", arrives | port.fault)
                timer.go("x", arrives & _HEADER(byte).one, _GAP)
            with m.State("x"):
                m.d.sync += across.eq(byte)
                timer.go("damaged", port.fault | timer.over)
                timer.go("y", arrives, _GAP)
            with m.State("y"):
                m.d.comb += self.reports.valid.eq(arrives)
                timer.go("damaged", port.fault | timer.over)
                timer.go("header", arrives)
            with m.State("damaged"):
                m.d.comb += port.enable_again.eq(1)
                m.next = "header"

        report = self.reports.payload
        m.d.comb += [report.left.eq(header.left), report.right.eq(header.right)]
        m.d.comb += report.dx.eq(Mux(header.x_over, 0, Cat(across, header.x_sign)))
        m.d.comb += report.dy.eq(Mux(header.y_over, 0, Cat(byte, header.y_sign)))
        return m


class Pointer(wiring.Component):
    """Follows the mouse, and stays on the screen."""

    reports: In(stream.Signature(REPORT, always_ready=True))  # from the mouse
    x: Out(10, init=WIDTH // 2)  # pixels from the left
    y: Out(10, init=HEIGHT // 2)  # pixels from the top
    left: Out(1)  # high for a cycle when the left button goes down
    right: Out(1)  # likewise for the right one

    def elaborate(self, platform: object) -> Module:
        m, report, held = Module(), self.reports.payload, Signal(2)
        clicks, buttons = Cat(self.left, self.right), Cat(report.left, report.right)

        def within(size: int, place: Value) -> Value:
            return Mux(place < 0, 0, Mux(place >= size, size - 1, place))

        m.d.sync += clicks.eq(0)
        with m.If(self.reports.valid):
            m.d.sync += [held.eq(buttons), clicks.eq(buttons & ~held)]
            m.d.sync += self.x.eq(within(WIDTH, self.x + report.dx))
            m.d.sync += self.y.eq(within(HEIGHT, self.y - report.dy))
        return m
