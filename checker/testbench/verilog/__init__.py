"""Testbenches and simulators for Verilog."""
