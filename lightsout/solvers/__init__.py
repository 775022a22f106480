"""Solves puzzles without an FPGA."""

__all__: list[str] = []
