"""SCHGN (Song et al., 2023): a calorie-aware graph network with attention over ingredients."""
