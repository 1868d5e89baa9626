"""Ranking, per-user metrics and their intervals, under the full and the sampled protocol."""
