"""Reads what a person typed, and walks its matches from the best down."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection

from . import labels, words

MAX_TERMS = 64
FIRST_BATCH = 32
LARGEST_BATCH = 2048

Phrase = tuple[str, ...]
Span = tuple[datetime, datetime]

_QUOTES = '"“”„«»「」『』'
_PART = re.compile(f"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|([^\\s,;、。{_QUOTES}]+)")


class Match(NamedTuple):
    entry_id: int
    kind: str
    object_id: int


class Excerpt(NamedTuple):
    date: datetime
    text: str
    terms: str


def parse(text: str) -> list[Phrase]:
    """The phrases that a match must all hold. Only quotation marks have a meaning."""
    phrases = []
    room = MAX_TERMS
    for quoted, bare in _PART.findall(unicodedata.normalize("NFKC", text)):
        if phrase := tuple(words.terms(quoted or bare)[:room]):
            phrases.append(phrase)
            room -= len(phrase)
    return phrases


def parse_unfinished(text: str) -> tuple[list[Phrase], str] | None:
    """The phrases before the last word, and that word as the start of a longer one."""
    text = unicodedata.normalize("NFKC", text)
    found = list(words.WORD.finditer(text))
    # A word that a quotation mark or other punctuation follows is finished.
    if not found or text[found[-1].end() :].strip():
        return None
    [start] = words.spellings(found[-1][0])
    return (parse(text[: found[-1].start()]), start) if len(start) >= words.SHORTEST_START else None


def matches(
    phrases: list[Phrase],
    start: str = "",
    *,
    group_id: int,
    kind: str = "",
    author_id: int | None = None,
    span: Span | None = None,
) -> Iterator[Match]:
    """Every match, best first, fetched as it is needed. The caller checks who may see each.

    Given a `start`, a match must also hold a longer word that starts so.
    """
    if not (phrases or start):
        return
    scope: list[Phrase] = [(label,) for label in labels.scope(group_id, author_id, kind)]
    if start:
        prefixes = labels.spelt(start, in_title=True), labels.spelt(start)
        ranks = (_last_added_first(phrases + scope, span, prefix) for prefix in prefixes)
    else:
        ranks = (_last_added_first(rank + scope, span) for rank in _ranks(phrases))
    seen = set()
    for match in chain.from_iterable(ranks):
        if match.entry_id not in seen:
            seen.add(match.entry_id)
            yield match


def excerpts(entry_ids: list[int]) -> dict[int, Excerpt]:
    """What snippets are cut from. As a queryset, this would cost more than the search itself."""
    if not entry_ids:
        return {}
    places = ", ".join(["%s"] * len(entry_ids))
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT id, date, text, terms FROM search_entry WHERE id IN ({places})", entry_ids
        )
        return {
            pk: Excerpt(date.replace(tzinfo=UTC), *rest) for pk, date, *rest in cursor.fetchall()
        }


def _ranks(phrases: list[Phrase]) -> Iterator[list[Phrase]]:
    """What a match must hold to be in each rank, from the best rank to the last.

    Each rank is read straight off the index, so a common word costs no more than a rare one.
    """
    in_a_row = tuple(chain.from_iterable(phrases))
    # A word's label stands for the word, but says nothing of what is next to it.
    runs = [phrase for phrase in phrases if len(phrase) > 1]
    for level in range(labels.TITLE_LEVEL, 0, -1):
        prominent: list[Phrase] = [(labels.prominent(term, level),) for term in in_a_row]
        if len(phrases) > 1:
            yield [*prominent, in_a_row]
        yield prominent + runs
    if len(phrases) > 1:
        yield [in_a_row]
    yield phrases


def _last_added_first(
    phrases: list[Phrase], span: Span | None, prefix: str = ""
) -> Iterator[Match]:
    select = _select_on_sqlite if connection.vendor == "sqlite" else _select_on_postgresql
    sql, order, params = select(phrases, prefix)
    if span:
        sql += " AND date >= %s AND date < %s"
        params += map(connection.ops.adapt_datetimefield_value, span)
    before, size = 2**63 - 1, FIRST_BATCH
    while True:
        with connection.cursor() as cursor:
            cursor.execute(
                f"{sql} AND {order} < %s ORDER BY {order} DESC LIMIT %s", [*params, before, size]
            )
            rows = cursor.fetchall()
        yield from map(Match._make, rows)
        if len(rows) < size:
            return
        before, size = rows[-1][0], min(size * 4, LARGEST_BATCH)


def _select_on_sqlite(phrases: list[Phrase], prefix: str) -> tuple[str, str, list[Any]]:
    sql = (
        "SELECT id, kind, object_id FROM search_terms"
        " CROSS JOIN search_entry ON id = search_terms.rowid WHERE search_terms MATCH %s"
    )
    wanted = " ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
    return sql, "search_terms.rowid", [f'{wanted} "{prefix}"*' if prefix else wanted]


def _select_on_postgresql(phrases: list[Phrase], prefix: str) -> tuple[str, str, list[Any]]:
    # A tsvector forgets positions past 16,383 words, so phrases are checked in the terms instead.
    runs = [f" {' '.join(phrase)} " for phrase in phrases if len(phrase) > 1]
    sql = "SELECT id, kind, object_id FROM search_entry WHERE search_terms(terms) @> %s::text[]"
    sql += " AND strpos(terms, %s) > 0" * len(runs)
    params = [list(chain.from_iterable(phrases)), *runs]
    if prefix:
        sql += " AND search_spellings(terms) @@ %s::tsquery"
        params.append(f"'{prefix}':*")
    # Ordered by plain id, it would walk the table in the hope of early matches, splitting each row.
    return sql, "id + 0", params
