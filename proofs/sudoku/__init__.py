"""The proofs about Sudoku."""
