"""Users' numbers as float64 that keep their order and their ties, and as bins."""
