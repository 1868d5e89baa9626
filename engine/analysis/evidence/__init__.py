"""The facts that stand beside the parts of a score."""
