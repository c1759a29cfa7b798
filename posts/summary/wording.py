"""The leader's box starts with the quoted sentences, so their wording may still hold some."""

import re
from collections.abc import Iterable

from .drafting import sentences
from .models import Quote


def without_quoted(wording: str, quotes: Iterable[Quote], *, sparing: Iterable[Quote] = ()) -> str:
    for sentence in sorted(_sentences(quotes) - _sentences(sparing), key=len, reverse=True):
        words = r"\s+".join(map(re.escape, sentence.split()))
        wording = re.sub(rf"(?<!\w){words}(?!\w) *", "", wording)
    return wording.strip()


def _sentences(quotes: Iterable[Quote]) -> set[str]:
    blocks = (block for quote in quotes for block in sentences.split(quote.text))
    return {sentence for block in blocks for sentence in block.sentences}
