"""Graphs whose nodes are the states of a series: its bins, patterns or embedded points."""
