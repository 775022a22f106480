"""The serial link to the registers."""
