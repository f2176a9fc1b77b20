"""Input checks, the compile policy and the running of work, shared by every other folder."""
