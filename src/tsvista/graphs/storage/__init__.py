"""Graphs as the flat arrays that kernels take."""
