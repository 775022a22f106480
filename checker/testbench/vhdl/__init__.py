"""Testbenches and the simulator for VHDL."""
