"""The C header: the register map, and functions that solve a puzzle through it."""

import jinja2

from lightsout.design.bus.register_map import REGISTERS, RESULTS, WORDS_PER_ROW
from lightsout.toolchain.templates import Environment


def c_header() -> str:
    """One header serves every core. It is C99 and C++."""
    environment = Environment(jinja2.PackageLoader(__package__, ""), keep_trailing_newline=True)
    template = environment.get_template("c_header.j2")
    return template.render(registers=REGISTERS, results=RESULTS, words_per_row=WORDS_PER_ROW)
