"""The proofs about the cores behind buses."""
