"""SymbiYosys configurations."""

__all__: list[str] = []
