"""Reads Sudoku puzzles. `reader.py` is the way in."""
