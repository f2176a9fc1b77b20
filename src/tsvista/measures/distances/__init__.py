"""Exact sums of shortest-path lengths."""
