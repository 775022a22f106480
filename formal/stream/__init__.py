"""What must hold of a core between two streams."""
