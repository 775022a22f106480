"""What must hold of the Wishbone peripheral."""
