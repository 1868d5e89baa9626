"""Calibration: re-ranking each list toward what its user will go on to choose. Nothing here needs torch."""
