"""Slow twins of the fast algorithms, written from the definitions and sharing no code with them."""
