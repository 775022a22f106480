"""What must hold of the registers, which are a Wishbone peripheral."""
