"""Whatever a person pastes to name a paper, as citations. Nothing here uses the network."""

import re

from . import endnote, pasted, ris
from .record import Citation, Entry, visible

__all__ = ["Citation", "Entry", "count_entries", "parse", "read_bibliography"]

_BIBTEX = re.compile(
    r"@[ \t]*(?!string)[a-z]+\s*[{(](?:[^=,{}@]*+,)?(?:\s|%.*+)*+[\w-]++\s*=", re.IGNORECASE
)


def parse(text: str) -> list[Citation]:
    """One citation for each paper that the text names. Text of no known kind is a title."""
    entries = read_bibliography(text)
    if entries is None:
        return pasted.read(_tidied(text))
    citations = (entry.citation for entry in entries)
    return [citation for citation in citations if citation and (citation.title or citation.url)]


def read_bibliography(text: str) -> list[Entry] | None:
    """Every entry of a BibTeX, RIS, EndNote or PubMed export, sound or not; None for other text."""
    text = _tidied(text)
    if text.lstrip().startswith("TY  - ") and "\n" not in text.strip():
        # Some boxes and chats take the line breaks out of a paste.
        text = re.sub(r" (?=[A-Z][A-Z\d]  -)", "\n", text)
    if ris.START.search(text):
        return ris.read(text)
    if endnote.START.search(text):
        return ris.read(endnote.as_ris(text))
    if _BIBTEX.search(text):
        from . import bibtex  # Its libraries are slow to load, and most pastes are links.

        return bibtex.read(text)
    return None


def count_entries(text: str) -> int:
    """About how many entries a bibliography has, at a fraction of the cost of reading them."""
    text = _tidied(text)
    return len(ris.START.findall(text) or endnote.START.findall(text) or _BIBTEX.findall(text))


def _tidied(text: str) -> str:
    return re.sub(r"\r+\n?", "\n", visible(text)).replace("\xa0", " ")
