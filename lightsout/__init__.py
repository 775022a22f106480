"""Puzzle-solving hardware in Amaranth, with machine-checked proofs."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lightsout.checking.report import Report
    from lightsout.checking.run import check
    from lightsout.solver import Solution, random_board, solve
    from lightsout.toolchain.errors import Refused

__all__ = ["Refused", "Report", "Solution", "check", "random_board", "solve"]

# Each is imported when it is first used, as Amaranth and NumPy are slow to load.
_HOMES = {
    "Refused": "toolchain.errors",
    "Report": "checking.report",
    "check": "checking.run",
    "Solution": "solver",
    "random_board": "solver",
    "solve": "solver",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
