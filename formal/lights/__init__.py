"""What must hold of a Lights Out solver."""
