"""The PS/2 keyboard and mouse."""
