"""Solves puzzles without an FPGA."""
