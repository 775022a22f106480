"""The proofs about the console."""
