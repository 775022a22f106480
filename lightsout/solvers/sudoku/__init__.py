"""Solves Sudoku puzzles on the simulated gates of the core."""
