"""Runs a design's own source in a real simulator."""

__all__: list[str] = []
