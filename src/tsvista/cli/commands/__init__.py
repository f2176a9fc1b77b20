"""One module for each subcommand. Each defines `command`, and imports its work inside it."""
