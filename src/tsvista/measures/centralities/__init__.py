"""How central each node is."""
