"""One short script a claim. Each runs alone, as in `python proofs/answer.py`."""

__all__: list[str] = []
