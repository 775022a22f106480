"""Solves Lights Out boards in software, with the fewest presses."""

__all__: list[str] = []
