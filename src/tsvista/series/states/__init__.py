"""A series as states in phase space: the delay embedding, and what is near or ordered alike."""
