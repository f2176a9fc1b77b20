"""Our time beside a rival's, in one run: `python -m benchmarks [WORD ...]`."""
