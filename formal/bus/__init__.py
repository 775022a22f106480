"""What must hold of the Wishbone peripheral."""

__all__: list[str] = []
