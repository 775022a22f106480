"""The Lights Out core."""
