"""The tables of a comparison one at a time, for a page that shows only one, and writing them out."""

from engine.analysis.comparison import published, standings
from engine.analysis.comparison.slices import slices
from engine.data.export import to_csv
from engine.store.files import replacing

__all__ = ["published", "replacing", "slices", "standings", "to_csv"]
