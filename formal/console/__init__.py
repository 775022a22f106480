"""What must hold of the console."""

__all__: list[str] = []
