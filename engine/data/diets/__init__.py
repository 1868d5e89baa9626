"""What dishes hold, by a model-written table of foods, and what words and diets leave out."""
