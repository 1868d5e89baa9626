"""Palate's engine. Start with `from engine import Workspace`."""

from pkgutil import resolve_name
from typing import Any

# Resolved on first use, so that `palate --help` does not wait for pandas or torch.
_PUBLIC = {"Workspace": "engine.api.workspace", "PalateError": "engine.errors"}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return resolve_name(f"{_PUBLIC[name]}:{name}")
