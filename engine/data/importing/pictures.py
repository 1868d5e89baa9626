"""Which file is each recipe's photo. Only files inside the source are ever opened."""

from collections import Counter
from pathlib import Path

import pandas as pd

from engine.data.importing.cells import Column
from engine.data.importing.files import File, escapes

URL = r"(?i)(https?|ftp|data|file|s3|gs):|www\.|//"
OUTSIDE = "is outside the imported folder. Move the photo inside it, and give its path from there."


def listed_photos(root: File, column: Column) -> tuple[pd.Series, list[str]]:
    """The file that each row of an image column names."""
    cells = column.filled
    remote = cells.str.match(URL)
    paths = cells[~remote].str.replace("\\", "/").str.replace(r"^(\./)+", "", regex=True)
    column.refuse(paths.map(escapes).astype(bool) | paths.str.contains(r"\x00"), OUTSIDE)
    namesakes = Counter(Path(path).name for path in set(paths))
    files = pd.Series([_find(root, path, namesakes) for path in paths], paths.index, dtype=object)
    column.refuse(files.map(lambda file: _leaves(root, file)), OUTSIDE)
    note = (
        f"Not loaded, because Palate fetches no address found in data: {remote.sum():,} images given as URLs."
    )
    return files, [note] * bool(remote.any())


def photos_by_id(root: File, folders: tuple[str, ...], ids: pd.Series) -> pd.Series:
    """The files called `<id>.jpg` in the first of `folders` that exists."""
    folder = next((root / name for name in folders if (root / name).is_dir()), None)
    files = (
        {} if folder is None else {file.name: file for file in folder.iterdir() if not _leaves(root, file)}
    )
    return pd.Series([files.get(f"{item}.jpg") for item in ids], ids.index, dtype=object).dropna()


def _find(root: File, path: str, namesakes: Counter[str]) -> File:
    """Files uploaded one by one lose their folder, and a bare name often means one in images/."""
    bare = [name] if namesakes[name := Path(path).name] == 1 else []  # Else it may be another's photo.
    places = (root / place for place in (path, *bare, f"images/{path}", f"photos/{path}"))
    try:
        return next((file for file in places if file.is_file()), root / path)
    except OSError:  # Such as a name too long for a file. It is reported with the missing photos.
        return root / path


def _leaves(root: File, file: File) -> bool:
    """Whether a link leads out of the folder. A zip's links are never followed."""
    return (
        isinstance(file, Path)
        and isinstance(root, Path)
        and not file.resolve().is_relative_to(root.resolve())
    )
