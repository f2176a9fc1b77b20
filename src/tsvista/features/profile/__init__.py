"""The parts of the feature set `"profile"`: cheap local counts on many views of a series."""
