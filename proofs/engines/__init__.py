"""The machinery that the proofs share."""
