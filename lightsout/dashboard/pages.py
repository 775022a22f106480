"""Fills in the templates. All text is escaped."""

import functools
from datetime import UTC, datetime
from typing import Any

import jinja2

from lightsout.checker import pictures
from lightsout.formal import contract


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.PackageLoader(f"lightsout.{name}", ".") for name in ("dashboard", "play")]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"pictures": pictures, "contract": contract, "now": _now}
    return environment


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S UTC")
