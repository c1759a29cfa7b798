"""When two titles are the same, and when they are close enough to ask."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol, TypeVar

KEY_LENGTH = 500
NEAR = 0.78
# A shorter title is too likely to begin another by chance.
MIN_PREFIX = 12

_ACCENT = re.compile("[\u0300-\u036f]")


class Titled(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def differs_from(self) -> Sequence[str]: ...


Work = TypeVar("Work", bound=Titled)


@lru_cache(maxsize=1000)
def title_key(title: str) -> str:
    """Equal for titles that differ only in case, accents, spacing, quotes and punctuation."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", title).casefold())
    # C, C++ and C# are three subjects.
    kept = [char for char in plain if unicodedata.category(char)[0] in "LNM" or char in "+#"]
    return ("".join(kept) or plain)[:KEY_LENGTH]


def likeness(title: str, other: str) -> float:
    """From 0 to 1, by the runs of three letters that they share."""
    mine, theirs = _trigrams(title), _trigrams(other)
    return 2 * len(mine & theirs) / (len(mine) + len(theirs)) if title and other else 0


def are_near(title: str, other: str) -> bool:
    """A slip of spelling, a word more or less, or a subtitle left off."""
    return likeness(title, other) >= NEAR or _is_part(title, other) or _is_part(other, title)


def near_pairs(papers: Iterable[Work]) -> list[tuple[Work, Work]]:
    pairs = itertools.combinations(dict.fromkeys(papers), 2)
    return [pair for pair in pairs if may_be_one(*pair)]


def may_be_one(first: Titled, second: Titled) -> bool:
    """Their titles are near, and nobody has told them apart."""
    is_settled = first.title in second.differs_from or second.title in first.differs_from
    return not is_settled and are_near(first.title, second.title)


def _is_part(title: str, longer: str) -> bool:
    key = title_key(title)
    return len(key) >= MIN_PREFIX and key in _halves(longer)


@lru_cache(maxsize=500)
def _halves(title: str) -> tuple[str, ...]:
    return tuple(map(title_key, re.split(r"[:?.]\s|\s[-–—(]", title, maxsplit=1)))


@lru_cache(maxsize=500)
def _trigrams(title: str) -> frozenset[str]:
    key = f" {title_key(title)} "
    return frozenset(key[start : start + 3] for start in range(len(key) - 1))
