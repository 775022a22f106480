"""The machinery that the proofs share."""

__all__: list[str] = []
