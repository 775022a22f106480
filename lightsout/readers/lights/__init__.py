"""Reads Lights Out boards, and solves them in software."""

__all__: list[str] = []
