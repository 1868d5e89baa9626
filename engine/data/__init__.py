"""Data sets: what they hold, how they are split, and how files become one."""
