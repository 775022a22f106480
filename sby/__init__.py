"""SymbiYosys configurations."""
