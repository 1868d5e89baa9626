"""The parts of the Diner page."""
