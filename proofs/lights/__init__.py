"""The proofs about Lights Out."""

__all__: list[str] = []
