"""`lightsout check --each`: finds a class's submissions, checks them apart, and lists the results."""

__all__: list[str] = []
