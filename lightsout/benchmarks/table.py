"""The form of a benchmark's result, and where its public data is."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Table:
    title: str
    method: str
    columns: list[str]
    rows: list[list[str | int | float]]


def public_data() -> Path:
    """The folder of public designs and boards. It need not exist."""
    return Path(os.environ.get("LIGHTSOUT_DATA", "../shared"))
