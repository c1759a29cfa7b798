"""Reading free text: links, identifiers, typed citations and titles, one or several."""

import re

from . import identifiers, links, typed
from .record import Citation

# Past this length, text is no citation.
MAX_CITATION_LENGTH = 6000

_MARKER = re.compile(r"^[ \t]*(?:\[\d{1,3}\][ \t]*|\d{1,3}[.)][ \t]+|[•*·▪–-][ \t]+)", re.MULTILINE)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")
_GAP = "\0"
_LABEL = (
    r"(?:\b(?:doi|url|link|pdf|paper|code|arxiv|available(?: online)?(?: at| from)?|online):"
    r"|\b(?:retrieved from|available at)|\b(?-i:URL|DOI)|\[online\]\.?)"
)
_AROUND_GAP = re.compile(rf"(?:{_LABEL}\s?){{0,2}}[<(\[\"“`]?{_GAP}[>)\]\"”`.,;!?]*", re.IGNORECASE)
# Words that people put around a link, and that are no title.
_CHATTER = re.compile(
    r"(?:\W|\b(?:(?:i|we)(?:['’](?:ll|m|d|re))?|let['’]s|will|am|going|to|want|like|be"
    r"|read(?:ing)?|take|see|try|look|"
    r"at|check|out|this|that|one|the|a|my|our|is|(?:it|here)(?:['’]s)?|paper|article|preprint"
    r"|link|pdf|url|doi|"
    r"arxiv|for|next|week|how|what|about|and|or|also|please|thanks|maybe|on|from|via|in|cf|e\.g"
    r"|have|you|seen|"
    r"claim|pick|suggest|think|should|could|do|cover|present|found|interesting|great|good|cool"
    r"|nice|looks|by)\b)*+",
    re.IGNORECASE,
)


def read(text: str) -> list[Citation]:
    return [citation for item in _items(text) for citation in _read_item(item)]


def _items(text: str) -> list[str]:
    """Split a list of papers, but not one paper that runs over several lines."""
    if len(_MARKER.findall(text)) > 1:
        heading, *items = _MARKER.split(text)
        return items if heading.strip().endswith(":") else [heading, *items]
    text = re.sub(r"^(?:\[\d{1,3}\]\s*|[•*·▪-]\s+)", "", text.strip())
    if (unnumbered := _MARKER.sub("", text)) != text and typed.read(
        unnumbered[:MAX_CITATION_LENGTH]
    ).authors:
        text = unnumbered
    for separator in (r"\n\s*\n", r"\n"):
        parts = [part for part in re.split(separator, text) if part.strip()]
        if len(parts) > 1 and all(_stands_alone(part) for part in parts):
            return parts
    # Titles that are each followed by their link.
    pairs = re.findall(r"^(?!https?:)\S.*\nhttps?://\S+$", text, re.MULTILINE)
    if len(pairs) > 1 and "".join("".join(pairs).split()) == "".join(text.split()):
        return pairs
    return [text]


def _stands_alone(text: str) -> bool:
    named, rest = _extract(text)
    return bool(rest and (named or typed.read(rest).authors))


def _read_item(text: str) -> list[Citation]:
    named, rest = _extract(text)
    described = typed.read(rest)
    if not named:
        return [described] if described.title else []
    papers: list[Citation] = []
    seen = set()
    for found in named:
        key = next(iter(found.identifiers.items()), found.url)
        if key not in seen:
            seen.add(key)
            papers.append(found)
    kinds = [kind for paper in papers for kind in paper.identifiers]
    if described.title and len(kinds) == len(set(kinds)):
        # A citation may well give a DOI, a preprint and a link, all for the one paper.
        return [described.completed_by(*papers)]
    return papers


def _extract(text: str) -> tuple[list[Citation], str]:
    """The links and identifiers in the text, in order, and the words that are left."""
    found: list[tuple[int, Citation]] = []

    def take(match: re.Match[str]) -> str:
        is_link = match.re is links.IN_TEXT
        citation = links.read(match[0]) if is_link else identifiers.from_match(match)
        if not citation.url:
            return match[0]
        found.append((match.start(), citation))
        return _GAP * len(match[0])

    text = _MARKDOWN_LINK.sub(r"\1 \2", text)
    text = identifiers.IN_TEXT.sub(take, links.IN_TEXT.sub(take, text))
    if _CHATTER.fullmatch(identifiers.ALONE.sub("", text)):
        text = identifiers.ALONE.sub(take, text)
    if found:
        text = _AROUND_GAP.sub("", re.sub(f"{_GAP}+", _GAP, text)).strip(" \t\n,;:|–—-")
        text = "" if _CHATTER.fullmatch(text) else text
    return [citation for _, citation in sorted(found, key=lambda pair: pair[0])], text[
        :MAX_CITATION_LENGTH
    ]
