"""The Lights Out core."""

__all__: list[str] = []
