"""The serial link to the registers."""

__all__: list[str] = []
