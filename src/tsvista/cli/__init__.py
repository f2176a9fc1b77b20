"""The `tsvista` command: arguments and messages, no logic."""
