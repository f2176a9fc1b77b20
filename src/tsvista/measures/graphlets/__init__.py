"""Counts of small subgraphs."""
