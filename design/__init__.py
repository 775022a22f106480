"""The hardware, and the algebra that its tables are derived from."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightsout.design.core import LightsOut

__all__ = ["LightsOut"]


def __getattr__(name: str) -> Any:
    # Amaranth is slow to import, and the algebra does without it.
    if name == "LightsOut":
        from lightsout.design.core import LightsOut

        return LightsOut
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
