"""The host's side of an FPGA: its driver, its emulator and its build."""
