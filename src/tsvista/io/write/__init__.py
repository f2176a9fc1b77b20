"""Writing tables of results."""
