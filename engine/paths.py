"""Where the files that ship with Palate are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the checkout's assets/ inside this package.
ASSETS = _PACKAGE / "assets" if (_PACKAGE / "assets").is_dir() else _PACKAGE.parent / "assets"
