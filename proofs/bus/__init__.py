"""The proofs about the Wishbone peripheral."""

__all__: list[str] = []
