"""Reads Sudoku puzzles. `reader.py` is the way in."""

__all__: list[str] = []
