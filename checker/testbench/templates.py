"""Fills in the testbenches' templates."""

from typing import Any

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__, ""),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)


def render(template: str, **values: Any) -> str:
    """A template such as `verilog/rules.sv.j2`. It can call `binary(value, width)`."""
    return _ENVIRONMENT.get_template(template).render(values, binary=binary)


def binary(value: int, width: int) -> str:
    return f"{value:0{width}b}"
