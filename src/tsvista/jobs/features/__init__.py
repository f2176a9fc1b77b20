"""From files to a table of features."""
