"""The tables of a comparison one at a time, for a page that shows only one, and writing them out."""

from engine.analysis.audit.figures import diner_notes
from engine.analysis.audit.words import listed
from engine.analysis.comparison import published, standings
from engine.analysis.comparison.slices import slices
from engine.data.export import to_csv
from engine.store.files import replacing

__all__ = ["diner_notes", "listed", "published", "replacing", "slices", "standings", "to_csv"]
