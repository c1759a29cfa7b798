"""Keeps the index in step. Actions call this inside the transaction that changes the text."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from . import labels, words
from .models import Entry

# The mentions that lift a word to levels 1, 2 and 3 in a text of up to SHORT_TEXT words.
# Longer texts need more, by the square root of their length.
MENTIONS_FOR_LEVEL = (2, 3, 6)
SHORT_TEXT = 150
# Together these keep an entry's spellings under the megabyte that PostgreSQL can index.
MOST_SPELLINGS = 10_000
SPELLING_LENGTH = 20


@dataclass(frozen=True)
class Document:
    """Plain text that everyone who can see the object may read."""

    kind: str  # "post", "comment", "reading" or "paper"
    id: int
    group_id: int
    title: str
    text: str
    author_id: int | None
    date: datetime
    subkind: str = ""  # Such as "summary", for filtering.


def put(*documents: Document) -> None:
    """Add documents, or replace what the index holds for them."""
    latest = {(document.kind, document.id): document for document in documents}
    Entry.objects.bulk_create(
        map(_entry, latest.values()),
        update_conflicts=True,
        unique_fields=["kind", "object_id"],
        update_fields=["group_id", "author_id", "date", "text", "terms"],
    )


def remove(kind: str, *ids: int) -> None:
    Entry.objects.filter(kind=kind, object_id__in=ids).delete()


def _entry(document: Document) -> Entry:
    text = unicodedata.normalize("NFC", " ".join(document.text.split()))
    text_terms, title_terms = words.terms(text), words.terms(document.title)
    # The text's terms come first, where snippets can count their way back to its words.
    terms = [
        *text_terms,
        labels.BREAK,
        *title_terms,
        *labels.scope(document.group_id, document.author_id, document.kind, document.subkind),
        *_prominence(text_terms, title_terms),
        *_spellings(document.title, in_title=True),
        # Those of members' long texts would make the database a fifth larger.
        *_spellings(text if document.kind in {"paper", "reading"} else ""),
    ]
    return Entry(
        kind=document.kind,
        object_id=document.id,
        group_id=document.group_id,
        author_id=document.author_id,
        date=document.date,
        text=text,
        terms=f" {' '.join(terms)} ",
    )


def _prominence(text_terms: list[str], title_terms: list[str]) -> Iterator[str]:
    """A label for each level that a term reaches, so that ranking needs no scoring of matches."""
    counts = Counter(text_terms)
    stretch = math.sqrt(max(1, len(text_terms) / SHORT_TEXT))
    in_title = dict.fromkeys(title_terms)
    for level, mentions in enumerate(MENTIONS_FOR_LEVEL, start=1):
        needed = round(mentions * stretch)
        frequent = dict.fromkeys(term for term, count in counts.items() if count >= needed)
        yield from (labels.prominent(term, level) for term in frequent | in_title)
    yield from (labels.prominent(term, labels.TITLE_LEVEL) for term in in_title)


def _spellings(text: str, *, in_title: bool = False) -> list[str]:
    """A label for each word that is long enough to be found by its start."""
    found = dict.fromkeys(words.spellings(text))
    long = [each[:SPELLING_LENGTH] for each in found if len(each) > words.SHORTEST_START]
    return [labels.spelt(each, in_title=in_title) for each in long[:MOST_SPELLINGS]]
