"""From files as people have them to a Dataset.

`layouts` says which file holds what, `tables` reads each as text, `columns` says which column holds what,
`parsing` turns those into values with `cells`, `dates` and `ingredients`, and `source` puts it all together.
"""

from engine.data.importing.options import ImportOptions
from engine.data.importing.source import Preview, Source, preview_source, read_source, table_names

__all__ = ["ImportOptions", "Preview", "Source", "preview_source", "read_source", "table_names"]
