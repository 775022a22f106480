"""Solves Lights Out boards in software, with the fewest presses."""
