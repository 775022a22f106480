"""The proofs about the Wishbone peripheral."""
