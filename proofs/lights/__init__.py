"""The proofs about Lights Out."""
