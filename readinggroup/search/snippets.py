"""The few lines of a match that show why it matched."""

import unicodedata
from html import escape
from itertools import chain, islice

from django.utils.safestring import SafeString

from . import labels, words
from .query import Phrase

WORDS_BEFORE = 10
WORDS_SHOWN = 34
ELLIPSIS = "\xa0…"


def snippet(text: str, terms: str, phrases: list[Phrase]) -> SafeString:
    """HTML for the part of an entry's text around the best match, with matches marked."""
    text_terms = terms[: terms.index(f" {labels.BREAK} ") + 1]
    first = max(0, _best_place(text_terms, phrases) - WORDS_BEFORE)
    last = first + WORDS_SHOWN
    shown = text_terms[1:].split(" ", last)[first:last]
    spans = [word.span() for word in islice(words.WORD.finditer(text), first, last + 1)]
    start = spans[0][0] if first else 0
    goes_on = len(spans) > WORDS_SHOWN
    end = spans[-2][1] if goes_on else len(text)
    html = _marked(text, start, end, [spans[place] for place in _places(shown, phrases)])
    return SafeString(f"{'… ' if first else ''}{html}{ELLIPSIS if goes_on else ''}")


def highlight(title: str, phrases: list[Phrase]) -> SafeString:
    """HTML for a whole title, with matches marked."""
    title = unicodedata.normalize("NFC", title)
    spans = [word.span() for word in words.WORD.finditer(title)]
    found = [spans[place] for place in _places(words.terms(title), phrases)]
    return SafeString(_marked(title, 0, len(title), found))


def completions(start: str, text: str) -> list[Phrase]:
    """The text's words that start so, as phrases to mark."""
    pairs = zip(words.spellings(text), words.terms(text), strict=True)
    return list(dict.fromkeys((term,) for spelling, term in pairs if spelling.startswith(start)))


def _best_place(terms: str, phrases: list[Phrase]) -> int:
    """Where the whole query stands in a row or, failing that, its rarest phrase."""
    runs = [f" {' '.join(phrase)} " for phrase in (tuple(chain(*phrases)), *phrases)]
    present = [run for run in runs if run in terms]
    return terms.count(" ", 0, terms.index(min(present, key=terms.count))) if present else 0


def _places(terms: list[str], phrases: list[Phrase]) -> list[int]:
    places: set[int] = set()
    for phrase in phrases:
        for place, term in enumerate(terms):
            if term == phrase[0] and tuple(terms[place : place + len(phrase)]) == phrase:
                places.update(range(place, place + len(phrase)))
    return sorted(places)


def _marked(text: str, start: int, end: int, spans: list[tuple[int, int]]) -> str:
    html = ""
    for word_start, word_end in spans:
        html += f"{escape(text[start:word_start])}<mark>{escape(text[word_start:word_end])}</mark>"
        start = word_end
    html += escape(text[start:end])
    return html.replace("</mark><mark>", "").replace("</mark> <mark>", " ")
