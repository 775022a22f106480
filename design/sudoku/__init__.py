"""The Sudoku core."""
