"""Measures of a series' states in phase space, which need no graph in memory."""
