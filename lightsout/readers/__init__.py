"""Reads puzzles, however people have written them."""
