"""Reads puzzles, however people have written them."""

__all__: list[str] = []
