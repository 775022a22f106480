"""Checks anyone's solver, and reports on it."""

__all__: list[str] = []
