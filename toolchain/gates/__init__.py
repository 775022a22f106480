"""The gate netlist, and what reads, unrolls and simulates it."""

__all__: list[str] = []
