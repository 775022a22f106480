"""The cores behind buses: registers on Wishbone or AXI4-Lite, and streams."""
