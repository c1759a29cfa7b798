"""The encoding of a file that someone brings. Its library is slow to load."""

import re

import chardet

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# What spreadsheets write when they are not asked for Unicode.
GUESSED = [
    *("cp1252", "cp1250", "mac-roman", "cp850", "cp852", "cp1251", "cp1253", "cp1254", "cp1255"),
    *("cp1256", "cp874", "gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949"),
]
# A few names are too little to tell these from Western European text, so a person has to say.
LEGACY = [*GUESSED, "cp1257", "cp1258"]

# Shares of the best score. Western text is by far the commonest, so it wins a near tie.
_NEAR_TIE = 0.7
_RIVAL = 0.4
# These say nothing of the encoding, and would make every roster look English.
_ASCII_CELL = re.compile(rb"(?<![^,;<\t\r\n])[^,;<\0-\x1f\x7f-\xff]*+[,;<\t\r\n]")


def likely_encodings(content: bytes) -> list[str]:
    """The best first: several for a close call between texts, and none for what is not text."""
    guesses = chardet.detect_all(
        _ASCII_CELL.sub(b"", content),
        ignore_threshold=True,
        include_encodings=UNICODE + GUESSED,
        max_bytes=len(content) or 1,
        compat_names=False,
    )
    western = content.decode("cp1252", errors="replace")
    by_text: dict[str, str] = {}
    for guess in guesses:
        share = guess["confidence"] / (guesses[0]["confidence"] or 1)
        if guess["encoding"] and (share >= _RIVAL or not by_text):
            text = content.decode(guess["encoding"], errors="replace")
            if text == western and share >= _NEAR_TIE and not text.isascii():
                return ["cp1252"]
            by_text.setdefault(text, guess["encoding"])
    return list(by_text.values())


def encoding_of(content: bytes) -> str | None:
    return next(iter(likely_encodings(content)), None)
