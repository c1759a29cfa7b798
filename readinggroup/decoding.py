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

# The share of the best score that makes another reading a rival.
_RIVAL = 0.4
# What other encodings look like as cp1252: a symbol or a capital inside a word, a run of
# accents, or the rare letters that stand where Turkish and Hungarian have their own.
_GARBLED = re.compile(
    r"[^\0-\x7fÀ-ÖØ-öø-ÿŠšŽžŒœ‘’“”«»–—…\xa0]|[a-zß-ÿ][À-ÞŠŽŒ]|[a-z](?!’s\b)[‘’“”«–—…][a-z]"
    r"|[À-ÿ]{3}|[ÝÞÐýþð]|õ(?!e)"
)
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
    least = _RIVAL * guesses[0]["confidence"]
    rivals = [g["encoding"] for g in guesses if g["encoding"] and g["confidence"] >= least]
    if not guesses[0]["encoding"] or rivals[0] in UNICODE:
        return rivals[:1]
    by_text = {content.decode(each, errors="replace"): each for each in reversed(rivals)}
    distinct = [each for each in rivals if each in by_text.values()]
    western = content.decode("cp1252", errors="replace")
    if not _GARBLED.search(western):
        # It is by far the commonest, and chardet underrates a lab's mix of languages.
        return ["cp1252"] if western in by_text else ["cp1252", *distinct]
    return distinct


def encoding_of(content: bytes) -> str | None:
    return next(iter(likely_encodings(content)), None)
