"""What `make bench` measures. Each module has a function `measure`."""
