"""Whom a model serves badly, whether that is chance, and what a fix would cost. Nothing here needs torch."""
