"""What goes over the serial line. The bridge and the driver both take it from here.

A byte carries seven bits. Its top bit is set in the first byte of a frame and in no other, so
whatever came before, both ends agree on where the next frame begins, and neither needs a timer.
A frame is its fields, most significant bits first, and then their CRC.
"""

from amaranth.lib import data
from amaranth.lib.crc import catalog

BAUD = 115_200
FIRST = 0x80
ADDRESS_WIDTH = 13
TAG_WIDTH = 21

CRC = catalog.CRC21_CAN_FD(data_width=7)
CRC_BYTES = 3

# Layouts list the least significant field first, which is sent last. A reply is shorter than a
# request, so the bridge keeps up with requests that come back to back.
REQUEST = data.StructLayout(
    {"data": 32, "_spare": 3, "address": ADDRESS_WIDTH, "write": 1, "tag": TAG_WIDTH}
)
REPLY = data.StructLayout({"data": 32, "_spare": 3, "tag": TAG_WIDTH})


def length(layout: data.StructLayout) -> int:
    """The bytes of a frame."""
    return int(layout.size) // 7 + CRC_BYTES


def encode(layout: data.StructLayout, **fields: int) -> bytes:
    value = sum(number << layout[name].offset for name, number in fields.items())
    body = _septets(value, layout.size // 7)
    first, *rest = body + _septets(CRC.compute(body), CRC_BYTES)
    return bytes([FIRST | first, *rest])


def decode(layout: data.StructLayout, frame: bytes) -> dict[str, int] | None:
    """The fields of a frame, unless it is damaged."""
    value = 0
    for byte in frame[:-CRC_BYTES]:
        value = value << 7 | byte & ~FIRST
    fields = {name: value >> each.offset & (1 << each.width) - 1 for name, each in layout}
    return fields if encode(layout, **fields) == frame else None


def _septets(value: int, count: int) -> list[int]:
    return [value >> 7 * n & 0x7F for n in reversed(range(count))]
