"""Reads Sudoku puzzles, and runs them through the gates."""

__all__: list[str] = []
