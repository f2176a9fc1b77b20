"""Recordings at a fixed rate, as devices and their libraries hold them."""
