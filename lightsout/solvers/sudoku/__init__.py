"""Solves Sudoku puzzles on the simulated gates of the core."""

__all__: list[str] = []
