"""A text file's encoding, as chardet finds it. Any code page but Western Windows' must be confirmed."""

import re
from typing import IO

import chardet

from engine.errors import PalateError

UNICODE = ("utf-8", "utf-8-sig", "utf-16")
WESTERN = "cp1252"
CODE_PAGES = (*(f"cp{number}" for number in (*range(1250, 1257), 932, 949)), "gb18030")
WORD = re.compile(rb"[A-Za-z\x80-\xff]+")


def encoding_of(name: str, stream: IO[bytes], given: str | None, code_pages: tuple[str, ...]) -> str:
    """`given` is the user's word for the files that are not Unicode, since a folder can hold both kinds."""
    # Only the accented words: a table's ASCII is the same in every code page, and would outvote them.
    words = (word for line in stream if not line.isascii() for word in WORD.findall(line))
    sample = b" ".join(dict.fromkeys(word for word in words if not word.isascii()))
    stream.seek(0)
    found = chardet.detect(sample, include_encodings=UNICODE + code_pages, compat_names=False)["encoding"]
    if found in UNICODE:
        return str(found)
    if given:
        return given
    if found is None or sample.decode(found, "replace") != sample.decode(WESTERN, "replace"):
        raise PalateError(
            f"{name} is not UTF-8 text, and does not say what it is. Save it as CSV UTF-8, or name its "
            f"--encoding: {f'it looks like {found}, and ' if found else ''}Western Windows uses {WESTERN}."
        )
    return WESTERN
