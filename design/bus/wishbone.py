"""The Wishbone bus, through which a processor reaches the registers."""

from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Wishbone(wiring.Signature):
    """Wishbone B4 classic cycles, 32 bits wide, with byte lanes. Directions are the host's.

    1. A request stands while `cyc` and `stb` are high. `adr` counts words.
    2. It ends in a cycle with `ack` high. A read's value is then on `dat_r`, and a write takes
       effect, on the bytes of `dat_w` that `sel` names.
    3. A request that is withdrawn before that has no effect, and gets no reply.
    """

    def __init__(self, address_width: int) -> None:
        super().__init__(
            {
                "cyc": Out(1),  # the host holds the bus
                "stb": Out(1),  # it makes a request
                "we": Out(1),  # the request is a write
                "adr": Out(address_width),  # the word's address
                "sel": Out(4),  # bit n: write byte n
                "dat_w": Out(32),  # the word to write
                "dat_r": In(32),  # the word that was read
                "ack": In(1),  # the request ends in this cycle
            }
        )
