"""Explanations, what-ifs, audits and comparisons, built on evaluations."""
