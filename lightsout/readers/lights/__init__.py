"""Reads Lights Out boards. `boards.py` is the way in."""

__all__: list[str] = []
