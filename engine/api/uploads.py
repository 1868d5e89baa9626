"""Files sent from a browser, kept in the workspace until they have been imported."""

from engine.store.uploads import discard_upload, save_uploads

__all__ = ["discard_upload", "save_uploads"]
