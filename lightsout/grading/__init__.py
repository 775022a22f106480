"""`lightsout check --each`: finds submissions, checks them apart, and lists the results."""
