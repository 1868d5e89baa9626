"""The four questions of the What if page."""
