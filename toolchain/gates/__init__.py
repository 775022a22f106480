"""The gate netlist, and what reads, unrolls and simulates it."""
