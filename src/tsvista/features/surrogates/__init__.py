"""Copies of a series in which a null hypothesis holds, and tests of features against them."""
