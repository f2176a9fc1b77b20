"""Graphs to tables, files and other libraries."""
