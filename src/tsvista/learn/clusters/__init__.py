"""Clustering a feature table."""
