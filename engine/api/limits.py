"""What can be kept off a list, and reading it from what people type or upload."""

from engine.analysis.limits import Limits, read_caps
from engine.analysis.restrictions import restrictions_of
from engine.data.attributes import find_attribute
from engine.data.importing.menu import read_menu

__all__ = ["Limits", "find_attribute", "read_caps", "read_menu", "restrictions_of"]
