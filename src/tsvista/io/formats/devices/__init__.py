"""The formats of recording devices. Each module wraps the library that its field uses."""
