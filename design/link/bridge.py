"""A Wishbone host that takes its orders from a serial line."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from lightsout.design.bus.wishbone import Wishbone
from lightsout.design.link import frames, uart


class Unpacker(wiring.Component):
    """Finds the intact requests in a stream of bytes, and drops all else."""

    bytes: In(stream.Signature(8, always_ready=True))  # from the UART
    request: Out(frames.REQUEST)  # stands from `arrived` until the next byte
    arrived: Out(1)  # high for one cycle: a whole frame has come, and its CRC is right

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.crc = crc = frames.CRC.create()
        septet, first = self.bytes.payload[:7], self.bytes.payload[7]
        bytes_missing, complete = Signal(range(frames.length(frames.REQUEST))), Signal()

        m.d.comb += crc.data.eq(septet)
        m.d.sync += complete.eq(0)
        with m.If(self.bytes.valid & (first | (bytes_missing != 0))):
            m.d.comb += [crc.valid.eq(1), crc.start.eq(first)]
            m.d.sync += bytes_missing.eq(
                Mux(first, frames.length(frames.REQUEST), bytes_missing) - 1
            )
            m.d.sync += complete.eq(~first & (bytes_missing == 1))
            with m.If(first | (bytes_missing > frames.CRC_BYTES)):
                m.d.sync += self.request.eq(Cat(septet, self.request))
        m.d.comb += self.arrived.eq(complete & crc.match_detected)
        return m


class Packer(wiring.Component):
    """Sends each reply as a frame."""

    replies: In(stream.Signature(frames.REPLY))  # taken once the last one has gone
    bytes: Out(stream.Signature(8))  # to the UART

    def elaborate(self, platform: object) -> Module:
        m, length = Module(), frames.length(frames.REPLY)
        m.submodules.crc = crc = frames.CRC.create()
        bytes_left, body = Signal(range(length + 1)), Signal(frames.REPLY.size)

        # The body goes first, and then the CRC. Feeding a CRC register its own top bits makes it
        # shift them out, so it needs no copy.
        septet = Mux(bytes_left > frames.CRC_BYTES, body[-7:], crc.crc[-7:])
        m.d.comb += [self.bytes.payload.eq(Cat(septet, bytes_left == length)), crc.data.eq(septet)]
        m.d.comb += [self.bytes.valid.eq(bytes_left != 0), self.replies.ready.eq(bytes_left == 0)]
        with m.If(self.replies.valid & self.replies.ready):
            m.d.comb += crc.start.eq(1)
            m.d.sync += [bytes_left.eq(length), body.eq(self.replies.payload)]
        with m.Elif(self.bytes.valid & self.bytes.ready):
            m.d.comb += crc.valid.eq(1)
            m.d.sync += [bytes_left.eq(bytes_left - 1), body.eq(body << 7)]
        return m


class Bridge(wiring.Component):
    """Makes one bus request for each intact frame, and replies with its tag and the word read.

    A damaged frame has no effect and gets no reply. The bus must answer within a byte's time.
    """

    rx: In(1, init=1)  # the serial line from the computer
    tx: Out(1, init=1)  # the serial line to it
    wb: Out(Wishbone(frames.ADDRESS_WIDTH))  # the bus that it is the host of

    def __init__(self, divisor: int) -> None:
        self.divisor = divisor
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m, wb = Module(), self.wb
        m.submodules.receiver = receiver = uart.Receiver(self.divisor)
        m.submodules.unpacker = unpacker = Unpacker()
        m.submodules.packer = packer = Packer()
        m.submodules.transmitter = transmitter = uart.Transmitter(self.divisor)
        wiring.connect(m, receiver.bytes, unpacker.bytes)
        wiring.connect(m, packer.bytes, transmitter.bytes)
        m.d.comb += [receiver.rx.eq(self.rx), self.tx.eq(transmitter.tx)]

        request, reply = unpacker.request, packer.replies.payload
        m.d.sync += wb.cyc.eq(unpacker.arrived | wb.cyc & ~wb.ack)
        m.d.comb += [wb.stb.eq(wb.cyc), wb.we.eq(request.write), wb.sel.eq(0b1111)]
        m.d.comb += [wb.adr.eq(request.address), wb.dat_w.eq(request.data)]
        m.d.comb += [reply.tag.eq(request.tag), reply.data.eq(wb.dat_r)]
        m.d.comb += packer.replies.valid.eq(wb.ack)
        return m
