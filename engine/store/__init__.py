"""Data sets, checkpoints and results as files, with their formats and migrations."""
