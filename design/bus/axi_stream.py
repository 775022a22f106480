"""A core's streams, under the names and widths of AXI4-Stream."""

from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.peripheral import Core
from lightsout.design.bus.streams import Streams


class AxiStream(wiring.Signature):
    """One direction of AXI4-Stream (Arm IHI 0051). Directions are the sender's.

    1. A beat is transferred in each cycle with `tvalid` and `tready` high.
    2. A beat that is offered stays, unchanged, until then.
    """

    def __init__(self, width: int) -> None:
        super().__init__(
            {
                "tdata": Out(-(-width // 8) * 8),  # a whole number of bytes
                "tvalid": Out(1),  # a beat is offered
                "tready": In(1),  # it can be taken
                "tlast": Out(1),  # it ends its packet
            }
        )


class AxiStreams(wiring.Component):
    """`Streams`, with a row in the low bits of `tdata`. The others are ignored, and sent as 0."""

    def __init__(self, core: Core) -> None:
        self._streams, bus = Streams(core), AxiStream(len(core.board_row))
        super().__init__({"s_axis": In(bus), "m_axis": Out(bus)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.streams = streams = self._streams
        m.d.comb += [
            streams.i.payload.data.eq(self.s_axis.tdata),
            streams.i.payload.last.eq(self.s_axis.tlast),
            streams.i.valid.eq(self.s_axis.tvalid),
            self.s_axis.tready.eq(streams.i.ready),
            self.m_axis.tdata.eq(streams.o.payload.data),
            self.m_axis.tlast.eq(streams.o.payload.last),
            self.m_axis.tvalid.eq(streams.o.valid),
            streams.o.ready.eq(self.m_axis.tready),
        ]
        return m
