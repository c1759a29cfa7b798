"""The leader's box starts with the quoted sentences, so their wording may still hold some."""

import re
from collections.abc import Iterable, Sequence

from .drafting import sentences
from .models import Quote


def quoted_in(wording: str, quotes: Iterable[Quote]) -> list[str]:
    """The quotes' sentences that the wording has word for word, the longest first."""
    quoted = {each for quote in quotes for each in _split(quote.text) | _split(quote.earlier_text)}
    found = (each for each in quoted if re.search(_pattern(each), wording))
    return sorted(found, key=lambda each: (-len(each), each))


def orphans_in(wording: str, held: Iterable[Quote], sources: Sequence[Quote]) -> list[str]:
    """Sentences whose post is no longer a source, so that nothing would limit who reads them."""
    posts, spared = {quote.post_id for quote in sources}, quoted_in(wording, sources)
    lost = (quote for quote in held if quote.post_id not in posts)
    return [each for each in quoted_in(wording, lost) if each not in spared]


def without(wording: str, unwanted: Iterable[str]) -> str:
    for sentence in unwanted:
        wording = re.sub(_pattern(sentence), "", wording)
    return wording.strip()


def keep_earlier_text(quote: Quote, wording: str, held: Iterable[Quote]) -> None:
    """Note what the wording has from the quote's post that the quote itself no longer says."""
    found = quoted_in(wording, (each for each in held if each.post_id == quote.post_id))
    quote.earlier_text = "\n\n".join(each for each in found if each not in quote.text)


def _split(text: str) -> set[str]:
    return {sentence for block in sentences.split(text) for sentence in block.sentences}


def _pattern(sentence: str) -> str:
    words = r"\s+".join(map(re.escape, sentence.split()))
    return rf"(?<!\w){words}(?!\w) *"
