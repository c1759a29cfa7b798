"""Taking apart a citation that a person typed or copied from a reference list.

A title kept whole does little harm, and one cut short does a lot. So text is taken apart only
when it has both a list of names and a second sign of being a citation.
"""

import re
from dataclasses import replace

from .names import NameList, lists_at
from .record import Citation, one_line

_YEAR = r"(?:1[6-9]|20)\d\d"
_YEAR_AFTER_NAMES = re.compile(
    rf"[.,]?\s*(?:\(Eds?\.\)[.,]?\s)?"
    rf"(?:[(\[](?:(?P<bracketed>{_YEAR})[a-z]?(?:, [\w .–-]{{3,20}})?|n\.d\.|in press)"
    rf"[)\]](?P<stop>[.,:])?|(?P<plain>{_YEAR})[a-z]?(?P<plain_stop>[.,:]|\s[-–—])?)\s+"
)
# Not a page, an issue or part of an identifier.
_YEAR_IN_TAIL = re.compile(rf"(?<![\d:/])(?<!\d[-–.])(?<!p\. ){_YEAR}(?!\d|[-–.]\d)")
_QUOTED = re.compile(
    r"(?:[\"“„«]|``)(.+?)(?:[\"”“»]|'')(?!\w)|['‘](.+?)['’](?=[.,]|\s*$|(?<=[.,?].)\s)", re.DOTALL
)
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\bSt)(?<!\bDr)(?<!\bMr)(?<!\be\.g)(?<!\bi\.e)(?<!\bU\.S)(?<!\bal)(?<!\.\.)"
    r"(?:(?<!\b[A-Z])\.|\.(?!\s[a-z]))\s+|[?!]\.?\s+|\n"
)
_VENUE_WORD = re.compile(
    r"(?:[Ii]n:|In\b|in (?:Proc|Adv|\d)|Proc\b|Proceedings|(?:The )?Journal|Trans\b|Transactions"
    r"|Advances in|"
    r"arXiv|CoRR|(?:bio|med)Rxiv|IEEE|ACM|Nature|Science|J\.|Phys\b|Annals|PLoS|Tech(?:nical"
    r"|\.) [Rr]ep)"
)
_VENUE_AFTER_COMMA = re.compile(
    rf",\s(?={_VENUE_WORD.pattern}|[A-Z][^,:]{{0,60}}{_YEAR}|[A-Z][^,]{{0,60}},\s(?:vol|pp|\d)"
    rf"|{_YEAR}\W*$)|\s\((?=[^()]*{_YEAR}\)\W*$)"
)
_VENUE_END = re.compile(
    rf"[,.]?\s\(?(?:[Vv]ol(?:ume)?\b|pp?\.|pages\b|no\.)|[,.;]\s?\(?\d|\s\(\d|\s\d+(?:[,(:.]"
    rf"|\s\()|[\s-]{_YEAR}\W*$|\s?\[|\n"
)
_BEFORE_NAMES = re.compile(
    r"[.,]?\s(?:by|[-–—|])\s|\s[(\[]|(?<=[?!])\s|[.,]?\n|(?<!\b[A-Z])\.\s|,\s"
)
# The titles of these name another paper and its authors.
_ABOUT_ANOTHER_PAPER = re.compile(
    r"\b(?:comment(?:s|ary)? on|repl(?:y|ies) to|response to|rejoinder|correction|erratum"
    r"|corrigendum|"
    r"retraction|discussion of|review of ['‘\"“]|critique of|re-?analysis of|replication of)",
    re.IGNORECASE,
)


def read(text: str) -> Citation:
    """The parts of a citation, or else the whole text as a title."""
    text = "\n".join(filter(None, map(one_line, text.splitlines())))
    text = re.sub(
        r"\s?\[(?:PDF|pdf|HTML|Abstract|BibTeX|bib|Google Scholar|CrossRef|PubMed)\]", "", text
    ).strip()
    # A line that breaks in mid-sentence was only wrapped.
    text = re.sub(r"(?<=[a-z]-)\n(?=[a-z])", "", text)
    text = re.sub(r"\n(?!by )(?=[a-z])|(?<=[,:&])\n|(?<= and)\n", " ", text)
    readings = [found for found in (_authors_first(text), _title_first(text)) if found]
    if not readings:
        return Citation(title=_unquoted(one_line(text)))
    return max(readings, key=lambda found: (found[0].is_certain, len(found[0].names)))[1]


def _authors_first(text: str) -> tuple[NameList, Citation] | None:
    for authors in lists_at(text):
        rest = text[authors.end :]
        if dated := _YEAR_AFTER_NAMES.match(rest):
            title, tail = _title_and_tail(rest[dated.end() :])
            if not title or not _dates_a_citation(authors, dated, title):
                continue
            year = dated["bracketed"] or dated["plain"]
            return authors, replace(_cited(title, authors, tail), year=int(year) if year else None)
        gap = re.match(
            r"[.,:]?\n|[.,:]\s|\s[-–—]\s|(?<=\.)\s|\s(?=[\"“])", text[authors.end :]
        ) or (re.match(r"\s", rest) if text[authors.end - 1] == "." else None)
        if not gap:
            continue
        rest = rest[gap.end() :]
        title, tail = _title_and_tail(rest)
        citation = _cited(title, authors, tail)
        if not re.search(r"[^\W\d]{2}", title) or (title[0].islower() and not gap[0].strip()):
            continue
        several = len(authors.names) > 1 or authors.has_more
        is_quoted = bool(_QUOTED.match(rest))
        if authors.is_certain:
            is_citation = several or is_quoted or citation.year or _VENUE_WORD.match(tail)
        elif authors.has_given_names:
            is_stopped = gap[0][0] in ".\n" or text[authors.end - 1] == "."
            is_citation = (
                (is_quoted and (several or tail or is_stopped))
                or (citation.year and (is_stopped or (several and citation.venue)))
                or (is_stopped and len(authors.names) > 2)
            )
        else:
            is_citation = is_quoted and citation.year
        if is_citation:
            return authors, citation
    return None


def _dates_a_citation(authors: NameList, dated: re.Match[str], title: str) -> bool:
    """Tell "Goldberg (2003). Constructions" from "Lisbon 1755: The Earthquake"."""
    stop = dated["stop"] or dated["plain_stop"]
    if title[0].islower() and not stop:
        return False
    if dated["plain"]:
        return authors.is_certain or (
            authors.has_given_names and stop == "." and dated[0][0] in ".,"
        )
    return authors.is_certain or len(authors.names) > 1 or stop == "."


def _title_first(text: str) -> tuple[NameList, Citation] | None:
    quoted = _QUOTED.match(text)
    for gap in (
        _BEFORE_NAMES.finditer(text)
        if not quoted
        else re.finditer(r"[.,]?\s(?:by\s|[-–—]\s|\()?", text)
    ):
        title = text[: gap.start()]
        if quoted and gap.start() != quoted.end():
            continue
        if not quoted and (" " not in title or _ABOUT_ANOTHER_PAPER.search(title)):
            continue
        for authors in lists_at(text, gap.end()):
            tail = text[authors.end :]
            citation = _cited(_unquoted(title), authors, tail)
            if _ends_a_citation(authors, gap[0], tail, citation, is_quoted=bool(quoted)):
                return authors, citation
    return None


def _ends_a_citation(
    authors: NameList, gap: str, tail: str, citation: Citation, *, is_quoted: bool
) -> bool:
    if not re.match(r"$|[.,;)\]\n]|\s(?:[(\d–—-]|in\s|[A-Z]{2})", tail) and not authors.has_more:
        return False
    if tail.strip(" .)]") and not citation.year and "\n" not in gap:
        return False
    count = len(authors.names)
    if authors.has_more and authors.is_certain:
        return True
    if gap.strip() in {"(", "["}:
        return count > 1 and bool(citation.year) and not citation.venue
    if not authors.has_given_names:
        return is_quoted and bool(citation.year)
    if is_quoted or (count > 1 and authors.is_certain and (citation.year or gap.strip() != "by")):
        return True
    if gap.strip() in {"", "."}:
        return (
            bool(citation.year and (count > 1 or citation.venue))
            or count > 2
            or (count > 1 and "\n" in gap)
        )
    return bool(
        citation.year and citation.venue and (count > 1 or authors.is_certain or "by" in gap)
    )


def _title_and_tail(text: str) -> tuple[str, str]:
    if (quoted := _QUOTED.match(text)) and not re.match(r":|\s[a-z]{3}", text[quoted.end() :]):
        inner, tail = quoted[1] or quoted[2], text[quoted.end() :]
        if not tail or tail[0] in ".,\n" or inner[-1] in ".," or _is_venue(tail.strip()):
            return inner, tail.lstrip(" .,\n")
    for end in _SENTENCE_END.finditer(text):
        title, tail = text[: end.start()], text[end.end() :]
        if end[0][0] in "?!\n" and "." not in end[0] and not _is_venue(tail):
            continue
        if comma := re.search(rf",\s(?={_VENUE_WORD.pattern})", title):
            return text[: comma.start()], text[comma.end() :]
        return title + (end[0][0] if end[0][0] in "?!" else ""), tail
    if comma := _VENUE_AFTER_COMMA.search(text):
        return text[: comma.start()], text[comma.end() :]
    return text, ""


def _is_venue(text: str) -> bool:
    """After a question mark or a line break comes either the venue or the rest of the title."""
    first = re.split(r"\.\s|\n", text)[0]
    is_short = first.count(" ") < 2 and not first.startswith(("A ", "An ", "The "))
    follows = text[len(first) :].lstrip(". \n")
    if _VENUE_WORD.match(text):
        return True
    if re.match(r"In\b|Proc|arXiv", follows) or ", in" in first:
        return False
    return bool(re.search(r"\d", first) or (is_short and follows) or re.match(r"\d", follows))


def _cited(title: str, authors: NameList, tail: str) -> Citation:
    years = re.findall(rf"\(({_YEAR})\)", tail) or _YEAR_IN_TAIL.findall(tail)
    venue = re.sub(r"^[\s.,;:()\]–—-]*(?:[Ii]n:?\s)?", "", tail)
    venue = _VENUE_END.split(venue)[0].strip(" .,;:")
    venue = venue.removesuffix(")") if "(" not in venue else venue
    return Citation(
        title=one_line(title).strip(" ,").removesuffix("."),
        authors=authors.names,
        has_more_authors=authors.has_more,
        venue=venue if re.search(r"[^\W\d]{2}", venue) else "",
        year=int(years[-1]) if years else None,
    )


def _unquoted(text: str) -> str:
    match = re.fullmatch(r"[\"“„«]([^\"“”«»]+)[\"”“»][.,]?|\*+([^*]+)\*+|‘([^‘’]+)’", text)
    return match[match.lastindex or 0].strip(" ,") if match else text
