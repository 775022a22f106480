"""Checks anyone's solver, and reports on it."""
