"""What `lightsout prove` does once the design has been imported."""
