"""What the forms with files need: keeping a browser's files, a preview of them, and a template."""

from engine.data.importing import ImportOptions, Preview, preview_ingredients, preview_source, table_names
from engine.data.importing.columns import REQUIRED
from engine.data.importing.menu import read_menu
from engine.data.importing.options import DateOrder, Decimal
from engine.data.importing.template import template
from engine.paths import typed_path
from engine.store.archive import is_export
from engine.store.uploads import discard_upload, save_uploads

__all__ = [
    "REQUIRED",
    "DateOrder",
    "Decimal",
    "ImportOptions",
    "Preview",
    "discard_upload",
    "is_export",
    "preview_ingredients",
    "preview_source",
    "read_menu",
    "save_uploads",
    "table_names",
    "template",
    "typed_path",
]
