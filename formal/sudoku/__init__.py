"""What must hold of a Sudoku solver."""

__all__: list[str] = []
