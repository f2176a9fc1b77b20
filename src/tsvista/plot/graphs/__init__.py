"""Pictures of graphs, and of their degrees."""
