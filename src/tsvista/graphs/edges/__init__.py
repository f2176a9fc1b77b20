"""The kernels that find the edges of each kind of visibility."""
