"""All that goes on an FPGA, and the boards that it is built for."""
