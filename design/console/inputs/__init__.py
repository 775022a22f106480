"""The PS/2 keyboard and mouse."""

__all__: list[str] = []
