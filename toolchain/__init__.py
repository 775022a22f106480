"""Runs Yosys, SymbiYosys and nextpnr; reads and simulates netlists. Knows no puzzle."""
