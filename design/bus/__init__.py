"""The Wishbone peripheral."""
