"""Measures that compare the layers of a graph."""
