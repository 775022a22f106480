"""What must hold of the console."""
