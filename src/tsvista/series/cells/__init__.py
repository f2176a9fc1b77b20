"""Columns of text to numbers and dates, for files and frames alike."""
