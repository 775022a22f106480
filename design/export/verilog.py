"""Turns any of our components into one self-contained Verilog file, which passes a linter."""

import re
from collections.abc import Iterator

from amaranth.hdl import Fragment
from amaranth.lib import wiring

from lightsout.design.pins import Pins, to_rtlil
from lightsout.toolchain import yosys
from lightsout.toolchain.errors import Refused

_WAIVERS = """\
/* verilator lint_save */
// Operands of unlike widths are widened by Verilog's own rules, and that is meant.
/* verilator lint_off WIDTH */
// No wire is dead, but some have bits that are constant, or that this shape has no use for.
/* verilator lint_off UNUSED */
"""

# Verilator shortens a longer name, which then no longer matches its file's.
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,99}")
_ICARUS_KEYWORDS = ("bool", "wone", "wreal")


def verilog_file(component: wiring.Component, name: str, pins: Pins, header: str) -> str:
    """The component as a module of that name, under a comment."""
    if not _NAME.fullmatch(name):
        raise Refused(
            f"{name!r} cannot name a module: use up to 100 letters, digits and _, no digit first"
        )
    fragment = Fragment.get(component, platform=None)
    rtlil = to_rtlil(component, name, pins, fragment)
    module = _owning_up(yosys.verilog_of_rtlil(rtlil, set(_port_names(fragment))))
    # Yosys knows the standards' keywords, and escapes a name that is one.
    if name in _ICARUS_KEYWORDS or not module.startswith(f"module {name}("):
        raise Refused(f"{name!r} cannot name a module: it is a keyword")
    if re.search(rf"(?m)^  (wire|reg) (\[\S+ )?{name}\b", module):
        raise Refused(f"{name!r} cannot name this module: one of its signals has that name")
    return f"{header}\n{_WAIVERS}{module}/* verilator lint_restore */\n"


def _port_names(fragment: Fragment) -> Iterator[str]:
    """Of every component in a design."""
    for part in fragment.origins or ():
        if isinstance(part, wiring.Component):
            yield from part.signature.members
    for inner, *_ in fragment.subfragments:
        yield from _port_names(inner)


def _owning_up(module: str) -> str:
    """Mark the inputs that a bus demands and the logic ignores, in the way that linters know."""
    inputs = re.findall(r"(?m)^  input (?:\[\S+ )?(\w+);", module)
    logic = "\n".join(re.findall(r"(?m)^  (?!input|wire).*", module))
    if ignored := [name for name in inputs if not re.search(rf"\b{name}\b", logic)]:
        return module.replace("endmodule", f"  wire unused = &{{{', '.join(ignored)}}};\nendmodule")
    return module
