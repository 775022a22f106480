"""The proofs about the console."""

__all__: list[str] = []
