"""Gives an Amaranth component a clock pin and a reset pin."""

import re
from typing import Any, NamedTuple

from amaranth.back import rtlil
from amaranth.hdl import ClockDomain, Fragment, Signal, Value


class Pins(NamedTuple):
    """Their names. By default they are the contract's. With no `reset`, there never is one."""

    clock: str = "clk"
    reset: str | None = "resetn"
    active_high: bool = False


CONTRACT = Pins()
ACTIVE_HIGH = Pins(reset="reset", active_high=True)
AXI = Pins("aclk", "aresetn")


def to_rtlil(component: Any, name: str, pins: Pins = CONTRACT, fragment: Any = None) -> str:
    """Anything with a `signature`, as a top module. Give its `fragment` if it is elaborated."""
    sync, reset = ClockDomain("sync"), Signal(name=pins.reset or "never_reset", init=1)
    sync.clk.name = pins.clock
    fragment = Fragment.get(fragment or component, platform=None)
    fragment.add_domains(sync)
    # Amaranth's own resets are active high.
    fragment.add_statements("comb", sync.rst.eq(reset if pins.active_high else ~reset))
    ports = [Value.cast(port) for _, _, port in component.signature.flatten(component)]
    ports = [port for port in ports if isinstance(port, Signal)]  # a stream's `ready` may be 1
    for port in ports:
        port.name = port.name.replace("__", "_")  # which VHDL could not spell
    ports = [sync.clk, *[reset] * bool(pins.reset), *ports]
    text = rtlil.convert(fragment, name, ports=ports, emit_src=False)
    # Amaranth numbers ports from 0, which Yosys takes for "no number", and so puts the clock last.
    return re.sub(r"(?m)^( *wire .*(?:in|out)put )(\d+)", lambda m: f"{m[1]}{int(m[2]) + 1}", text)
