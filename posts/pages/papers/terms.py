"""The words that the titles a group has read use most."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from readinggroup.search import words

TOP = 12

_STOP_WORDS = frozenset(
    """about across after against all among and any are based between beyond but can does during for
    from has have how into its more new not our over than that the their this through toward towards
    under use using versus via was what when where which who why will with within without you
    your""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Term:
    word: str  # Its commonest spelling.
    start: str  # What all its spellings begin with.
    titles: int


def top_terms(titles: Iterable[str]) -> list[Term]:
    """Stems that two or more titles share, commonest first."""
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for title in titles:
        for stem, word in _stems(title).items():
            spellings[stem].append(word)
    ranked = sorted(spellings.items(), key=lambda item: (-len(item[1]), item[0]))[:TOP]
    return [
        Term(Counter(found).most_common(1)[0][0], _shared_start(found), len(found))
        for _, found in ranked
        if len(found) > 1
    ]


def _shared_start(spellings: list[str]) -> str:
    start = min(spellings, key=len)
    while not all(word.startswith(start) for word in spellings):
        start = start[:-1]
    return start


@lru_cache(maxsize=1000)
def _stems(title: str) -> dict[str, str]:
    found = words.WORD.findall(title.lower())
    kept = [
        word for word in found if len(word) > 2 and not word.isdigit() and word not in _STOP_WORDS
    ]
    return {words.terms(word)[0]: word for word in kept}
