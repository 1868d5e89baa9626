"""Lists that another system made: putting them in order, and checking them for the usual mistakes."""
