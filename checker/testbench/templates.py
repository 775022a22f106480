"""Fills in the testbenches' templates."""

from typing import Any

import jinja2

from lightsout.toolchain.templates import Environment

_ENVIRONMENT = Environment(jinja2.PackageLoader(__package__, ""), keep_trailing_newline=True)


def render(template: str, **values: Any) -> str:
    """A template such as `verilog/rules.sv.j2`. It can call `binary(value, width)`."""
    return _ENVIRONMENT.get_template(template).render(values, binary=binary)


def binary(value: int, width: int) -> str:
    return f"{value:0{width}b}"
