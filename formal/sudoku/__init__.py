"""What must hold of a Sudoku solver."""
