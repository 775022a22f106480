"""The inputs of one run of a netlist."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stimulus:
    """All that decides one run. A register or input that is not named is 0."""

    power_up: dict[str, int]
    cycles: list[dict[str, int]]
