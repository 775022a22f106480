"""One short script a claim. Each runs alone, as in `python proofs/lights/answer.py`."""
