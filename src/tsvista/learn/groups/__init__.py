"""Which features differ between groups."""
