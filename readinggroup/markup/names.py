"""Works out whom `@Ada Lovelace`, `@Ada` or `@Dan Fox#2` means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from .surnames import surname_end

# For each name that a text uses, as `name_key` spells it, the person's id. None if it is unclear.
Meanings = Mapping[str, int | None]

AT_SIGN = re.compile(r"(?<![a-zA-Z0-9_/])@(?=\w)")
MOST_AT_SIGNS = 500
LONGEST_NAME = 160
MOST_WORDS = 8
SEPARATORS = re.compile(r"[\s.*‐-]+")


class Person(NamedTuple):
    id: int
    name: str
    # Someone who is not still counts when namesakes are numbered, so that numbers stay put.
    is_present: bool = True


class Typed(NamedTuple):
    """A name in a text, from its `@` to its last letter."""

    start: int
    end: int
    key: str


@lru_cache(maxsize=5000)
def name_key(name: str) -> str:
    """The same whatever the case, accents, hyphens, emphasis and closing punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("’", "'"))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    ends = [index for index, letter in enumerate(bare, start=1) if _is_letter(letter)]
    return SEPARATORS.sub(" ", bare[: ends[-1]]).strip() if ends else ""


def find_names(text: str, known: Container[str]) -> Iterator[Typed]:
    """The longest known name after each `@`."""
    for readings in _readings(text):
        if fitting := [typed for typed in readings if typed.key in known]:
            yield fitting[-1]


class Roster:
    def __init__(self, people: Iterable[Person]) -> None:
        self.whole: dict[str, set[int]] = defaultdict(set)
        self.beginnings: dict[str, set[int]] = defaultdict(set)
        self.numbered: dict[Person, str] = {}
        namesakes: dict[str, int] = defaultdict(int)
        for person in sorted(people):
            key, words = name_key(person.name), person.name.split()
            namesakes[key] += 1
            if person.is_present:
                self.numbered[person] = f"{person.name}#{namesakes[key]}"
                self.whole[name_key(self.numbered[person])].add(person.id)
                # A name of one word is no surer than a first name.
                (self.whole if len(words) > 1 else self.beginnings)[key].add(person.id)
                for length in range(1, len(words)):
                    self.beginnings[name_key(" ".join(words[:length]))].add(person.id)

    def handles(self, like: str = "") -> dict[int, str]:
        """What to type for each person, or for each who might be meant by a name."""
        start = name_key(like).split(" ")[0]
        return {
            person.id: person.name if self._fitting(name_key(person.name)) == {person.id} else long
            for person, long in self.numbered.items()
            if start in ("", name_key(person.name).split(" ")[0])
        }

    def meanings(self, text: str, earlier: Meanings) -> Meanings:
        """A name keeps the meaning that it had in the text's `earlier` wording."""
        found: dict[str, int | None] = {}
        for readings in _readings(text):
            fitting = [each for each in readings if each.key in earlier or self._fitting(each.key)]
            if not fitting:
                continue
            typed = fitting[-1]
            if longer := self._with_surname(text, typed, readings):
                found[longer.key] = None
            elif earlier.get(typed.key) or (typed.key in earlier and typed.key not in self.whole):
                found[typed.key] = earlier[typed.key]
            else:
                first, *others = self._fitting(typed.key)
                found[typed.key] = None if others else first
        return found

    def _fitting(self, key: str) -> set[int]:
        return self.whole.get(key) or self.beginnings.get(key) or set()

    def _with_surname(self, text: str, typed: Typed, readings: list[Typed]) -> Typed | None:
        """`@Eve Sedgwick` is someone other than the one Eve on the roster."""
        is_short = typed.key in self.beginnings or not {" ", "#"} & set(typed.key)
        if typed.key in self.whole or not (is_short and (end := surname_end(text, typed.end))):
            return None
        return next((each for each in readings if each.end >= end), readings[-1])


def _readings(text: str) -> Iterator[list[Typed]]:
    """For each `@`, every run of whole words after it, the shortest first."""
    for sign in islice(AT_SIGN.finditer(text), MOST_AT_SIGNS):
        start = sign.start()
        line = re.split("[@\n]", text[start + 1 : start + LONGEST_NAME], maxsplit=1)[0]
        ends = (end for end in range(start + 2, start + len(line) + 2) if _ends_word(text, end))
        yield [
            Typed(start, end, name_key(text[start + 1 : end])) for end in islice(ends, MOST_WORDS)
        ]


def _ends_word(text: str, end: int) -> bool:
    """Not in the middle of `Eve-Marie` or `Fox#2`."""
    following = text[end : end + 2].lstrip("-#")[:1]
    return _is_letter(text[end - 1]) and not (following and _is_letter(following))


def _is_letter(letter: str) -> bool:
    """Or a digit. Unlike `\\w`, this counts the vowel signs of Indian scripts."""
    return letter == "_" or unicodedata.category(letter)[0] in "LMN"
