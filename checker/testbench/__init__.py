"""Runs a design's own source in a real simulator. `cross_check.py` is the way in."""
