"""Delimited and aligned text: its dialect, its header and footer, and its cells."""
