"""How a core becomes a Verilog file. No other part of the design runs Yosys."""
