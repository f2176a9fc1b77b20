"""The feature sets: a class for each, which owns its options."""
