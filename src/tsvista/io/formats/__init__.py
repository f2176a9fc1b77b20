"""A module for each kind of file, and the registry that chooses among them."""
