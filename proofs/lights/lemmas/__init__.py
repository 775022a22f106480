"""Proves a core of any shape by lemmas about single cycles. `walk.py` fits them together."""
