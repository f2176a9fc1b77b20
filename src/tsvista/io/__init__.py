"""Files to series, and tables to files."""
