"""Gives an Amaranth component the contract's `clk` and active-low `resetn` pins."""

import re
from typing import Any

from amaranth.back import rtlil
from amaranth.hdl import ClockDomain, Fragment, Signal, Value


def to_rtlil(component: Any, name: str, resetn: bool = True) -> str:
    """Anything with a `signature`, as a top module. Without `resetn`, it is never reset."""
    sync, pin = ClockDomain("sync"), Signal(name="resetn" if resetn else "never_reset", init=1)
    fragment = Fragment.get(component, platform=None)
    fragment.add_domains(sync)
    fragment.add_statements("comb", sync.rst.eq(~pin))  # Amaranth's resets are active high
    ports = [Value.cast(port) for _, _, port in component.signature.flatten(component)]
    ports = [port for port in ports if isinstance(port, Signal)]  # a stream's `ready` may be 1
    for port in ports:
        port.name = port.name.replace("__", "_")  # which VHDL could not spell
    text = rtlil.convert(fragment, name, ports=[sync.clk, *[pin] * resetn, *ports], emit_src=False)
    # Amaranth numbers ports from 0, which Yosys takes for "no number", and so puts the clock last.
    return re.sub(r"(?m)^( *wire .*(?:in|out)put )(\d+)", lambda m: f"{m[1]}{int(m[2]) + 1}", text)
