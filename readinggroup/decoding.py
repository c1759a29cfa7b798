"""The encoding of a file that someone brings. Its library is slow to load."""

import chardet

# A few names are too little to tell these from Western European text.
_LOOK_ALIKES = ["cp1250", "cp1257", "cp1258"]


def encoding_of(content: bytes) -> str | None:
    """Exact for Unicode, a guess for any other text, and None for what is not text."""
    return chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) or 1,
        exclude_encodings=_LOOK_ALIKES,
    )["encoding"]
