"""From a table's columns to series: the one place where anything is guessed."""
