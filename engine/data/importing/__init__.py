"""From files as people have them to a Dataset.

`layouts` says which file holds what, `tables` reads each as text, `columns` says which column holds what,
`parsing` turns those into values with `cells`, `dates`, `ingredients` and `details`, and `source` puts it all
together.
"""

from engine.data.importing.lists import read_lists
from engine.data.importing.options import ImportOptions
from engine.data.importing.preview import Preview, preview_ingredients, preview_source, table_names
from engine.data.importing.source import Importable, Source, read_source

__all__ = [
    "ImportOptions",
    "Importable",
    "Preview",
    "Source",
    "preview_ingredients",
    "preview_source",
    "read_lists",
    "read_source",
    "table_names",
]
