"""Puzzle-solving hardware in Amaranth, with machine-checked proofs."""

__all__: list[str] = []
