"""Reads VHDL, through GHDL's synthesis."""

__all__: list[str] = []
