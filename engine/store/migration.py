"""From format 1 to 2, which adds fingerprints to a data set and `inputs` and `options` to a checkpoint.

No table or weight is touched. Each manifest is replaced in one step, and the data set's comes last, so a
migration that is killed just runs again. Where nothing can be written, the same is done in memory.
"""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from engine.errors import PalateError
from engine.store import checkpoints, datasets
from engine.store.checkpoints import Checkpoint, inputs_of
from engine.store.datasets import CHECKPOINTS, RESULTS, StoredDataset
from engine.store.files import each_readable, lock_for, remove, staged
from engine.store.fingerprints import fingerprints
from engine.store.spec import Settings, differences, new_key


def open_dataset(folder: Path) -> StoredDataset:
    """The data set in `folder`, migrated first if it has format 1."""
    old = StoredDataset.read(folder)
    if old.fingerprints:
        return old
    stored = _with_fingerprints(old)
    with suppress(OSError, PalateError), lock_for(folder / datasets.MANIFEST):
        if StoredDataset.read(folder) == old:
            _write(stored)
    return stored


def upgraded(checkpoint: Checkpoint, stored: StoredDataset) -> Checkpoint:
    """Format 1 kept a checkpoint in a folder named by the digest of the data set that it was trained on."""
    if checkpoint.inputs or checkpoint.folder.parent.name != stored.digest:
        return checkpoint
    options = differences(checkpoint.settings, _defaults(checkpoint.model, checkpoint.settings))
    return replace(checkpoint, options=options, inputs=inputs_of(checkpoint.spec, stored.fingerprints))


def format_1_key(checkpoint: Checkpoint) -> str:
    """What links of that time called a checkpoint with these options, such as one of the demo's."""
    return new_key(checkpoint.model, _defaults(checkpoint.model, checkpoint.options) | checkpoint.options)


def _write(stored: StoredDataset) -> None:
    folders = (stored.folder / CHECKPOINTS / stored.digest).glob("[!.]*/")
    for old in each_readable(Checkpoint.read, folders):
        checkpoint = upgraded(old, stored)
        with staged(checkpoint.folder / checkpoints.MANIFEST) as partial:
            partial.write_text(checkpoint.manifest())
    remove(stored.folder / RESULTS / stored.digest)  # They lack arrays that results now have.
    stored.write_manifest()


@lru_cache(maxsize=8)
def _with_fingerprints(old: StoredDataset) -> StoredDataset:
    return replace(old, id=f"{old.digest}-{old.version}", fingerprints=fingerprints(old.open()))


def _defaults(model: str, settings: Settings) -> Settings:
    return _presets().get(f"{model} {settings.get('preset', 'tuned')}", {})


@cache
def _presets() -> dict[str, Settings]:
    return json.loads(Path(__file__).with_name("format_1_defaults.json").read_bytes())
