"""The rules of play."""

__all__: list[str] = []
