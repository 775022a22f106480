"""The Sudoku core."""

__all__: list[str] = []
