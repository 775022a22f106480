"""Reads VHDL, through GHDL's synthesis."""
