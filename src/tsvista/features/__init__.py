"""Named feature sets over series, collections and windows."""
