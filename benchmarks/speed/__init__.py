"""One module of rows for each part of the library."""
