"""The Wishbone peripheral."""

__all__: list[str] = []
