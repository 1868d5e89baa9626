"""Where the files that ship with Palate are, and paths as users type them."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's assets/ inside this package.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"


def typed_path(path: str | Path) -> Path:
    """With `~` expanded. Path.expanduser would raise on a name such as Excel's `~$menu.xlsx`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
