"""Reads Verilog and SystemVerilog, through the slang front end of Yosys."""

__all__: list[str] = []
