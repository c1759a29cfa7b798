"""What goes into drafting, and the sentences that come out."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from posts.summary.drafting import cues, sentences

WORD = re.compile(r"[^\W\d_]+")
_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True)
class Cited:
    """A paper, as far as it helps to recognise one in running text."""

    title: str
    authors: str = ""
    venue: str = ""


@dataclass(frozen=True)
class Commentary:
    id: int
    author: str
    text: str
    paper: Cited | None = None
    takeaway: str = ""


@dataclass(eq=False)
class Sentence:
    post_id: int
    text: str
    position: int = 0
    is_on_focus: bool = False
    previous: "Sentence | None" = field(default=None, repr=False)
    introduction: str = ""  # The words before the colon, if this is one of a list.

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def length(self) -> int:
        return sentences.length(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.plain)

    @cached_property
    def asks(self) -> bool:
        is_quoting = self.plain.endswith('"')
        has_mark = sentences.ending(self.text) in {"?", "？", "؟"} and not is_quoting
        is_listed = bool(cues.HEADS_QUESTIONS.fullmatch(self.introduction))
        return has_mark or is_listed or self.has(cues.WONDERS)

    @cached_property
    def context(self) -> "Sentence | None":
        """The sentence before, if this one makes no sense without it."""
        return self.previous if cues.LEANS_BACK.match(self.plain) else None

    def has(self, cue: re.Pattern[str]) -> bool:
        return bool(cue.search(self.plain))


@dataclass(frozen=True)
class Prose:
    """What is left of a commentary without its header lines, asides and sign-off."""

    commentary: Commentary
    sentences: list[Sentence]
    takeaway: str
    is_english: bool


def terms(text: str) -> frozenset[str]:
    """Words that carry meaning, cut to six letters, which stems well enough in any language."""
    return frozenset(w[:6] for w in WORD.findall(text.lower()) if w not in cues.COMMON_WORDS)


def plain(text: str) -> str:
    """The form that cues are matched against."""
    return text.lower().translate(_PLAIN_QUOTES)
