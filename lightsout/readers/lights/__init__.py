"""Reads Lights Out boards. `boards.py` is the way in."""
