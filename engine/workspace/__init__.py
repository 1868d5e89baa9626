"""Data sets, checkpoints and results on disk, and the work that fills them."""
