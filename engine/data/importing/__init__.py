"""From files as people have them to a Dataset.

`layouts` says which file holds what, `tables` reads each as text, `columns` says which column holds what,
`cells`, `dates` and `ingredients` parse the values, and `source` puts them together.
"""

from engine.data.importing.options import ImportOptions
from engine.data.importing.source import Preview, Source, preview_source, read_source

__all__ = ["ImportOptions", "Preview", "Source", "preview_source", "read_source"]
