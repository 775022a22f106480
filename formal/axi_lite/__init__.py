"""What must hold of the AXI4-Lite front to the registers."""
