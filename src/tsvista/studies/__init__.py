"""The papers' experiments, and HTML reports."""
