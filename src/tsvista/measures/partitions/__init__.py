"""Communities, and how cleanly they cut a graph."""
