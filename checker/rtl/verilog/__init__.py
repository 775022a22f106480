"""Reads Verilog and SystemVerilog, through the slang front end of Yosys."""
