"""Builds the demo kitchen from its cookbook."""
