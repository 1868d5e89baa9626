"""Builds the demo from its cookbook."""
