"""Ways to sort users into groups, from train rows only. Nothing here needs torch."""
