"""The graphs of many series at once."""
