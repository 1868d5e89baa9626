"""Setting evaluations side by side: models against each other, and one model across its settings."""
