"""Testbenches and simulators for Verilog."""

__all__: list[str] = []
