"""Series to graphs, and graphs to other libraries and files."""
