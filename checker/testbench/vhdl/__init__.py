"""Testbenches and the simulator for VHDL."""

__all__: list[str] = []
