"""Jinja, with each template's compiled code kept in the cache: compiling takes longer than use."""

import functools
import marshal
from typing import Any

import jinja2

from lightsout.toolchain import cache


class Environment(jinja2.Environment):
    """A name that a template uses must be defined, and a block tag's line end is dropped."""

    def __init__(self, loader: jinja2.BaseLoader, **options: bool) -> None:
        settings: dict[str, Any] = {"trim_blocks": True, **options}
        super().__init__(loader=loader, undefined=jinja2.StrictUndefined, **settings)
        self._settings = settings

    def compile(self, source: Any, name: Any = None, *rest: Any, **named: Any) -> Any:
        build = functools.partial(super().compile, source, name, *rest, **named)
        if name is None or named or rest[1:]:  # not a loader's call
            return build()
        inputs = cache.Inputs((), settings=repr([source, self._settings, jinja2.__version__]))
        entry = f"template-{name.replace('/', '-')}"
        try:
            return cache.value(entry, inputs, lambda: marshal.dumps(build()), marshal.loads)
        except OSError:  # a page can be written without a cache
            return build()
