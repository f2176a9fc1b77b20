"""Long runs over files: streaming, resuming, Dask and image sets."""
