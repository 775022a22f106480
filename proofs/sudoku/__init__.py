"""The proofs about Sudoku."""

__all__: list[str] = []
