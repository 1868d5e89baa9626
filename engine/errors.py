"""The one kind of error that is shown to users without a traceback."""


class PalateError(Exception):
    """Something that the user can mend. The message names the cause and the remedy."""
