"""What can be kept off a list, and reading it from what people type."""

from engine.analysis.limits import Limits, read_caps
from engine.analysis.restrictions import restrictions_of
from engine.data.attributes import find_attribute

__all__ = ["Limits", "find_attribute", "read_caps", "restrictions_of"]
