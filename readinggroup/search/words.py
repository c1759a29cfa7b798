"""Turns words into terms. It is done here, not by the database, so that both databases agree."""

import re
import unicodedata
from functools import lru_cache

from Stemmer import Stemmer

MAX_TERM_LENGTH = 64
# Fewer letters than this begin too many words.
SHORTEST_START = 3

# Thai to Myanmar, Khmer, kana, Han and Hangul set no space between words or before an ending.
# Each of their characters is a term, and a word is found as a phrase of characters.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9d\U00020000-\U000323af"
)
# Accents, Hebrew and Arabic vowel points, and the soft hyphen.
_IGNORED = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u00ad"
_VOICING = "\u3099\u309a\uff9e\uff9f"
_LETTER = f"[^\\W_{_UNSPACED}]"

WORD = re.compile(
    f"{_LETTER}+(?:[{_IGNORED}]+{_LETTER}*)*(?:['’][sS]\\b)?|[{_UNSPACED}][{_VOICING}]?"
)

_NOT_SPELT = re.compile(f"['’]s$|[^\\w{_UNSPACED}]")
_ACCENT = re.compile(f"[{_IGNORED}]")
# Unicode does not decompose these letters.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)


def terms(text: str) -> list[str]:
    """One term for each match of WORD, so that a term's place leads back to its word."""
    return list(map(_term, WORD.findall(unicodedata.normalize("NFC", text))))


def spellings(text: str) -> list[str]:
    """As `terms`, with their endings: "labelli" begins "labelling", but not its term "label"."""
    return list(map(_spelling, WORD.findall(unicodedata.normalize("NFC", text))))


@lru_cache(maxsize=10_000)
def _term(word: str) -> str:
    # A stemmer holds state, so threads cannot share one.
    return Stemmer("english", 0).stemWord(_spelling(word)) or "0"


@lru_cache(maxsize=10_000)
def _spelling(word: str) -> str:
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", word).casefold())
    spelling = _NOT_SPELT.sub("", unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS))
    return spelling[:MAX_TERM_LENGTH]
