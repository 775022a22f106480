"""What must hold of a Lights Out solver."""

__all__: list[str] = []
