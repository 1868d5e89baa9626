"""SCHGN: a calorie-aware graph network with attention over ingredients. Equation numbers are its paper's."""
