"""Reads other people's Verilog and VHDL. `frontend.py` is the way in."""
