"""What every part runs on: the compile policy, threads, progress, and whole files."""
