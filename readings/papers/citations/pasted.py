"""Reading free text: links, identifiers, typed citations and titles, one or several."""

import re
from itertools import pairwise

from . import identifiers, labelled, links, typed
from .record import Citation

_MARKER = re.compile(
    r"^[ \t]*(?:\[(?:\d{1,3}|[A-Z][A-Za-z+]{1,4}\d\d[a-z]?)\][ \t]*"
    r"|\d{1,3}[.)][ \t]+|[•*·▪–-][ \t]+)",
    re.MULTILINE,
)
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\((https?://(?:[^\s()]|\([^\s()]*\))+)\)")
_UNFINISHED_LINE = re.compile(r"(?:[:,-]|\b(?:a|an|and|by|for|from|in|of|on|the|to|via|with))\s*$")
_BROKEN_DOI = re.compile(r"(doi\.org/(?=\s+10\.)|doi\.org/10\.|\b10\.\d{4,9}/)\s+(?=\S*\d)")
_BIBITEM = re.compile(r"\\bibitem\s*(?:\[[^\[\]]*\])?\s*\{[^{}]*\}")
_LINES_OF_A_REFERENCE = 6

# Stands where a link was.
_GAP = "\0"
_LABEL = (
    r"(?:\b(?:doi|url|link|pdf|paper|code|arxiv|available(?: online)?(?: at| from)?|online):"
    r"|\b(?:retrieved from|available at)|\b(?-i:URL|DOI)|\[online\]\.?)"
)
_AROUND_GAP = re.compile(rf"(?:{_LABEL}\s?){{0,2}}[<(\[\"“`]?{_GAP}[>)\]\"”`.,;!?]*", re.IGNORECASE)
# What people say around a link is no title. It is made of small words, or addresses the reader,
# or runs on past the link.
_SMALL_WORDS = re.compile(
    r"(?:\W|\b(?:(?:i|we)(?:['’](?:ll|m|d|re))?|(?:let|it|here)(?:['’]s)?|a|about|also|am|and"
    r"|article|arxiv|at|be|by|cf|check|claim|doi|e\.g|for|from|going|how|in|is|like|link|look"
    r"|maybe|my|next|on|one|or|our|out|paper|pdf|pick|please|preprint|read|reading|see|take|thanks"
    r"|that|the|this|to|try|url|via|want|week|what|will)\b)*+",
    re.IGNORECASE,
)
_TALK = re.compile(
    r"^(?:(?:I|we)(?:['’]\w+| (?:will|am|think|want|would|could|should|can|found|read|suggest))"
    r"|let['’]s|(?:has|did) anyone|have you|(?:how|what) about|check out|(?:take|have) a look"
    r"|this (?:one|paper|week|looks)|here(?:['’]s| is)|my (?:pick|paper)|next week|hi|hey)\b"
    rf"|\w \W?{_GAP}\W{{0,2}} (?-i:[a-z]+\b(?!:))",
    re.IGNORECASE,
)


def read(text: str) -> list[Citation]:
    items = _items(_BROKEN_DOI.sub(r"\1", text.strip()))
    return [citation for item in items for citation in _read_item(item)]


def _items(text: str) -> list[str]:
    """Split a list of papers, but not one paper that runs over several lines."""
    if _BIBITEM.search(text):
        from .latex import to_text  # Slow to load.

        return [to_text(item.partition("\\end{")[0]) for item in _BIBITEM.split(text)[1:]]
    if records := labelled.records(text):
        return records
    if len(_MARKER.findall(text)) > 1:
        heading, *items = _MARKER.split(text)
        return items if heading.strip().endswith(":") else [heading, *items]
    if marker := _MARKER.match(text):
        # A title can begin with a number, too.
        rest = text[marker.end() :]
        text = rest if not marker[0][0].isdigit() or typed.read(rest).authors else text
    paragraphs = re.split(r"\n\s*\n", text)
    if len(paragraphs) > 1 and all(map(_stands_alone, paragraphs)):
        return paragraphs
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) < 2 or all(map(_stands_alone, lines)):
        return lines
    if len(references := _wrapped_references(lines)) > 1:
        return references
    is_link = [not _extract(line)[1] for line in lines]
    if any(is_link):
        return _grouped_by_link(lines, is_link)
    # Two lines may well be one title, wrapped, unless each is closed or an empty line parts them.
    are_closed = all(line.endswith((".", '"', "”")) for line in lines)
    are_titles = (len(lines) > 2 or len(paragraphs) > 1 or are_closed) and not any(
        line[0].islower() or _UNFINISHED_LINE.search(line) for line in lines
    )
    return lines if are_titles and not typed.read(text).authors else [text]


def _wrapped_references(lines: list[str]) -> list[str]:
    """A reference list from a PDF, where only the authors tell where the next one starts."""
    starts = [
        place
        for place in range(len(lines))
        if (not place or _ends_a_reference(lines[place - 1]))
        and typed.starts_a_reference("\n".join(lines[place : place + _LINES_OF_A_REFERENCE]))
    ]
    references = ["\n".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)])]
    return references if starts[:1] == [0] and all(map(_stands_alone, references)) else []


def _ends_a_reference(line: str) -> bool:
    return bool(re.search(r"(?:[\w)]{2}|\d)\.$|\d$", line) or links.IN_TEXT.match(line.split()[-1]))


def _grouped_by_link(lines: list[str], is_link: list[bool]) -> list[str]:
    """Each run of words with the links under it, or with those above if the list ends in words."""
    links_lead = is_link[0] and not is_link[-1]
    groups = [[lines[0]]]
    for line, before, this in zip(lines[1:], is_link, is_link[1:], strict=False):
        if before != this and this == links_lead:
            groups.append([])
        groups[-1].append(line)
    return ["\n".join(group) for group in groups]


def _stands_alone(text: str) -> bool:
    named, rest = _extract(text)
    return bool(rest and (named or typed.read(rest).authors))


def _read_item(text: str) -> list[Citation]:
    named, rest = _extract(text)
    described = labelled.read(rest) or typed.read(rest)
    if not named:
        return [described] if described.title else []
    distinct: dict[object, Citation] = {}
    for found in named:
        distinct.setdefault(next(iter(found.identifiers.items()), found.url), found)
    papers = list(distinct.values())
    kinds = [kind for paper in papers for kind in paper.identifiers]
    if described.title and len(kinds) == len(set(kinds)):
        # A citation may well give a DOI, a preprint and a link, all for the one paper.
        return [described.completed_by(*papers)]
    return papers


def _extract(text: str) -> tuple[list[Citation], str]:
    """The links and identifiers in the text, in order, and the words that describe them."""
    found: dict[int, Citation] = {}

    def take(match: re.Match[str]) -> str:
        is_link = match.re is links.IN_TEXT
        citation = links.read(match[0]) if is_link else identifiers.from_match(match)
        if not citation.url:
            return match[0]
        found[match.start()] = citation
        return _GAP * len(match[0])

    def take_if_alone(line: re.Match[str]) -> str:
        is_alone = _SMALL_WORDS.fullmatch(identifiers.ALONE.sub("", line[0]))
        for match in identifiers.ALONE.finditer(text, *line.span()) if is_alone else ():
            take(match)
        return identifiers.ALONE.sub(_GAP, line[0]) if is_alone else line[0]

    text = _MARKDOWN_LINK.sub(r"\1 \2", text)
    text = identifiers.IN_TEXT.sub(take, links.IN_TEXT.sub(take, text))
    text = re.sub(f"{_GAP}+", _GAP, re.sub(r".+", take_if_alone, text))
    if not found:
        return [], text
    rest = _AROUND_GAP.sub("", text).strip(" \t\n,;:|–—-")
    rest = re.sub(r"(?<=\w{3})\.$", "", rest)
    is_talk = _SMALL_WORDS.fullmatch(rest) or (_TALK.search(text) and not typed.read(rest).authors)
    return [found[start] for start in sorted(found)], "" if is_talk else rest
