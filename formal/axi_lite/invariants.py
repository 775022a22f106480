"""What induction must know about the inside of the front. These are proven, never assumed."""

from amaranth.hdl import Cat, Mux, Value

from lightsout.design.bus.axi_lite import AxiLitePeripheral, Phase
from lightsout.formal.axi_lite.monitor import PATIENCE, AxiLiteMonitor, Request

INVARIANTS = {
    "same_requests": "The front holds the write and the read as the host gave them.",
    "serves_what_is_due": "It serves a request only if that is whole, and is not served yet.",
    "in_time": "What a request has waited, and has yet to wait, is within the limit.",
}


def invariants(front: AxiLitePeripheral, monitor: AxiLiteMonitor) -> dict[str, Value]:
    """The condition for each name in `INVARIANTS`."""
    write, read, phase = monitor.write, monitor.read, front._phase
    ours = Cat(front._write_address, front._write_data, front._write_strobes, front._read_address)
    idle, second_cycle = phase == Phase.IDLE, monitor.registers.asked
    serves = {
        Phase.IDLE: ~second_cycle,
        Phase.WRITE: monitor.write_is_due,
        Phase.READ: monitor.read_is_due,
    }
    whole = (~write.served | write.has_address & monitor.has_data) & (
        ~read.served | read.has_address
    )

    def in_time(request: Request, its_phase: Phase, when_idle: Value | int) -> Value:
        # A turn is an idle cycle and a Wishbone request of two. The other's may come first.
        left = Mux(idle, when_idle, Mux(phase == its_phase, 2, 5) - second_cycle)
        return Mux(serves[its_phase], request.waited + left <= PATIENCE, request.waited == 0)

    return {
        "same_requests": ours == Cat(write.address, write.data, monitor.strobes, read.address),
        "serves_what_is_due": whole & Cat((phase == p) & so for p, so in serves.items()).any(),
        "in_time": in_time(write, Phase.WRITE, 3)
        & in_time(read, Phase.READ, Mux(monitor.write_is_due, 6, 3)),
    }
