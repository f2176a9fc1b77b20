"""Ways to cover a graph with few boxes."""
