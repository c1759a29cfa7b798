"""Taking apart a citation that a person typed or copied from a reference list.

A title kept whole does little harm, and one cut short does a lot. So text is taken apart only
when it has both a list of names and a second sign of being a citation.
"""

import re
from dataclasses import replace
from itertools import islice

from . import names, titles
from .names import NameList
from .record import Citation, one_line
from .titles import QUOTED, YEAR

# Past this length, text is no citation.
MAX_LENGTH = 6000
MAX_PAUSES_IN_TITLE = 10

_BUTTONS = re.compile(r"\s?\[(?:PDF|pdf|HTML|Abstract|BibTeX|bib|Google Scholar|CrossRef|PubMed)\]")
# Chinese and Russian standards end a title with its kind, as in "[J].", or with two slashes.
_KIND_OF_WORK = re.compile(r"\[(?:[CDJMR]|EB)(?:/OL)?\](?:\.\s?|//\s?)|\s//\s(?=.*\d{4})")
_AFTER_TITLE = re.compile(
    r"\.pdf$|\s\((?:\d+\w\w|[Rr]ev\.) edn?\.?(?:, [^()]*)?\)$|\s\((?:Vol|No|pp)\. [^()]*\)$"
    r"|\s[(\[][^()\[\]]{0,30}(?:[Dd]issertation|\b[Tt]hesis|Preprint)[^()\[\]]*[)\]]$"
)
_YEAR_AFTER_NAMES = re.compile(
    r"(?P<before>[.,]?|\s[-–])\s*(?:\(Eds?\.\)[.,]?\s)?"
    rf"(?:[(\[](?:(?P<bracketed>{YEAR})[a-z]?(?:, [\w .–-]{{3,20}}|/{YEAR})?"
    r"|n\.d\.|in press|forthcoming)[)\]]"
    rf"|(?P<plain>{YEAR})[a-z]?)(?P<after>[.,:]|\s[-–—])?\s+"
)
_AFTER_NAMES = re.compile(r"[.,:]?\n|[.,:;]\s|\s[-–—]\s|(?<=\.)\s|\s(?=[\"“])")
_BEFORE_NAMES = re.compile(
    r"[.,]?\s(?:by|[-–—|])\s|\s[(\[]|(?<=[?!\"”])\s|[.,]?\n|(?<!\b[A-Z])\.\s|,\s"
)
# What is left when the names were misread, or when the citation has no title.
_NO_TITLE = re.compile(
    rf"[A-Z]$|and\b|\(.*\)$|.{{0,12}};\d|\W*{YEAR}[a-z]?\W*$|[^,]{{2,12}}, \d+, \w?\d+$"
)
# No title has a year between two full stops, so what stands before one is authors, however odd.
_DATED = re.compile(rf"(?P<names>[^:?!]+?)\.\s\(?(?P<year>{YEAR})[a-z]?(?:, [\w ]+)?\)?\.\s(?=\D)")
_BY_A_TEAM = re.compile(rf"(?P<names>{names.TEAM}),? \((?P<year>{YEAR})\)[.:]? (?=[A-Z])")
_TEAM_FIRST = re.compile(rf"({names.TEAM})\. ")
_MONTH = re.compile(
    r"January|February|March|April|May|June|July|August|September|October|November|December"
)
# The titles of these name another paper and its authors.
_ABOUT_ANOTHER_PAPER = re.compile(
    r"\b(?:comment(?:s|ary)? on|repl(?:y|ies) to|response to|rejoinder|correction|erratum"
    r"|corrigendum|retraction|discussion of|review of ['‘\"“]|critique of|re-?analysis of"
    r"|replication of)",
    re.IGNORECASE,
)
_AT_A_CONFERENCE = re.compile(
    r"(?!.*\b(?:Proceedings|Findings|Conference|Workshop)\b)(?P<title>.+?)(?:[.,]\s|\s\(|\s[-–—]\s)"
    r"(?P<venue>NeurIPS|NIPS|ICML|ICLR|(?:NA|E|T)?ACL|EMNLP|COLING|CVPR|[IE]CCV|AAAI|IJCAI|KDD|JMLR"
    rf"|CHI|SIGIR|SIGMOD|VLDB|OSDI|SOSP|Nature|Science|PNAS),?\s(?P<year>{YEAR})\)?\.?"
)


def read(text: str) -> Citation:
    """The parts of a citation, or else the whole text as a title."""
    if len(text) > MAX_LENGTH:
        return Citation(title=one_line(text))
    typed = _unwrapped(_BUTTONS.sub("", text))
    text = _regular(typed)
    if readings := [found for found in (_authors_first(text), _title_first(text)) if found]:
        return max(readings, key=lambda reading: _plausibility(*reading))[1]
    if dated := _DATED.match(text) or _BY_A_TEAM.match(text):
        title, tail = titles.title_and_tail(text[dated.end() :])
        cited = _cited(title, *names.split(dated["names"]), tail)
        return replace(cited, year=int(dated["year"]))
    if team := _TEAM_FIRST.match(text):
        title, tail = titles.title_and_tail(text[team.end() :])
        if titles.year_in(tail):
            return _cited(title, [team[1]], False, tail)
    if short := _AT_A_CONFERENCE.fullmatch(one_line(text)):
        title = titles.unquoted(short["title"])
        return Citation(title=title, venue=short["venue"], year=int(short["year"]))
    return Citation(title=titles.unquoted(one_line(typed)))


def starts_a_reference(text: str) -> bool:
    """Whether the text begins with authors, and not with a journal such as "J. Coast. Res."."""
    reading = _authors_first(_unwrapped(text[:MAX_LENGTH]))
    return bool(
        reading and (reading[0].are_several or _YEAR_AFTER_NAMES.match(text, reading[0].end))
    )


def _plausibility(authors: NameList, found: Citation) -> tuple[bool, bool, bool, int]:
    """Some text can be read with the authors first or with the title first."""
    # In a misreading, what is taken for the venue holds whole sentences.
    is_tidy = not re.search(r"[a-z]{5}\. [A-Z]|, and ", found.venue)
    return is_tidy, bool(found.year), authors.is_certain, len(authors.names)


def _unwrapped(text: str) -> str:
    """Join the lines that break in mid-sentence. Other breaks part title, authors and venue."""
    text = "\n".join(filter(None, map(one_line, text.splitlines())))
    text = re.sub(r"(?<=[a-z]-)\n(?=[a-z])", "", text)
    text = re.sub(r"( (?:an?|and|for|from|in|of|on|the|to|with))\n", r"\1 ", text)
    return re.sub(r"\n(?!by )(?=[a-z])|(?<=[,:&])\n", " ", text)


def _regular(text: str) -> str:
    # Copying from a page where each name is a link leaves a space before each comma.
    text = re.sub(r" (?=[.,](?:\s|$))(?<!\. )", "", text)
    # Some journals write "Okafor,A.", and DBLP numbers namesakes, as in "Wei Chen 0001".
    text = re.sub(r"(?<=[a-z],)(?=[A-Z]\.)", " ", re.sub(r"(?<=[a-z]) 00\d\d(?=[,:])", "", text))
    return _KIND_OF_WORK.sub(". ", text)


def _authors_first(text: str) -> tuple[NameList, Citation] | None:
    for authors in names.lists_at(text):
        dated = _YEAR_AFTER_NAMES.match(text, authors.end)
        gap = dated or _AFTER_NAMES.match(text, authors.end)
        if not gap:
            continue
        title, tail = titles.title_and_tail(text[gap.end() :], after_comma=gap[0] == ", ")
        citation = _cited(title, authors.names, authors.has_more, tail)
        if not re.search(r"\w", title) or _NO_TITLE.match(title):
            continue
        if dated and _dates_a_citation(authors, dated, title, tail):
            year = dated["bracketed"] or dated["plain"]
            return authors, replace(citation, year=int(year) if year else None)
        if not dated and _begins_a_citation(authors, gap, tail, citation):
            return authors, citation
    return None


def _dates_a_citation(authors: NameList, dated: re.Match[str], title: str, tail: str) -> bool:
    """Tell "Goldberg (2003). Constructions" from "Lisbon 1755: The Earthquake"."""
    is_stopped = dated["after"] == "."
    if title[0].islower() and dated["after"] in {None, ":"} and not titles.starts_with_venue(tail):
        return False
    if QUOTED.fullmatch(dated.string[dated.end() :]):
        return True
    is_sentence = title[0].isupper() and title.count(" ") > 1
    if not dated["plain"]:
        is_surname_style = is_sentence and not authors.has_given_names
        return authors.is_certain or authors.are_several or is_stopped or is_surname_style
    if is_sentence and ("&" in dated.string[: authors.end] or dated["before"].endswith("-")):
        return True
    is_set_apart = dated["before"] or dated.string[authors.end - 1] == "."
    if authors.is_certain and (is_set_apart or authors.are_several):
        return True
    return is_stopped and (bool(is_set_apart) or titles.starts_with_venue(tail))


def _begins_a_citation(authors: NameList, gap: re.Match[str], tail: str, found: Citation) -> bool:
    is_stopped = gap[0][0] in ".\n" or gap.string[authors.end - 1] == "."
    is_published = bool(found.year and found.venue)
    if QUOTED.match(gap.string, gap.end()):
        is_person = authors.has_given_names and (authors.are_several or is_stopped)
        return authors.is_certain or is_person or bool(found.year)
    if found.title[0].islower() and not gap[0].strip() and not is_published:
        return False
    if authors.is_certain:
        # "Frank, H. S." can only be a person, while "J. S. Bach" can be a subject.
        is_inverted = "," in gap.string[: authors.end] and is_stopped
        is_sure = authors.has_more or is_inverted or (authors.are_several and is_stopped)
        return is_sure or bool(found.year or titles.VENUE_WORD.match(tail))
    if not authors.has_given_names:
        return authors.are_several and is_stopped and is_published
    if not is_stopped:
        return authors.are_several and is_published
    has_initials = any("." in name for name in authors.names)
    return (
        is_published
        or len(authors.names) > 2
        or (authors.are_several and (has_initials or bool(found.year)))
    )


def _title_first(text: str) -> tuple[NameList, Citation] | None:
    quoted = QUOTED.match(text)
    for gap in islice(
        _BEFORE_NAMES.finditer(text, quoted.end() if quoted else 0), MAX_PAUSES_IN_TITLE
    ):
        title = text[: gap.start()]
        is_quoted = bool(quoted and quoted.end() == gap.start())
        if not is_quoted and (" " not in title or _ABOUT_ANOTHER_PAPER.search(title)):
            continue
        if names.starts_with_byline(title):
            continue
        for authors in names.lists_at(text, gap.end()):
            tail = text[authors.end :]
            citation = _cited(titles.unquoted(title), authors.names, authors.has_more, tail)
            if _ends_a_citation(authors, gap, citation, is_quoted=is_quoted):
                return authors, citation
    return None


def _ends_a_citation(
    authors: NameList, gap: re.Match[str], found: Citation, *, is_quoted: bool
) -> bool:
    tail, mark = gap.string[authors.end :], gap[0].strip()
    is_whole = re.match(r"$|[.,;)\]\n]|\s(?:[(\d–—-]|in\s|[A-Z]{2})", tail)
    if not (is_whole or authors.has_more or gap.string[authors.end - 1] == "."):
        return False
    if tail.strip(" .)]") and not found.year and "\n" not in gap[0]:
        return False
    is_published = bool(found.year and found.venue)
    if authors.has_more and authors.is_certain:
        return True
    if is_quoted:
        return authors.has_given_names or bool(found.year)
    if mark in {"(", "["}:
        is_one_surname = (
            not authors.has_given_names
            and tail.startswith(",")
            and not (_MONTH.fullmatch(authors.names[0]) or _AT_A_CONFERENCE.fullmatch(gap.string))
        )
        return (authors.are_several or is_one_surname) and bool(found.year) and not found.venue
    if not authors.has_given_names:
        return authors.are_several and is_published and found.venue.isupper()
    if authors.are_several and authors.is_certain and (found.year or mark != "by"):
        return True
    if mark in {"", "."}:
        is_byline = authors.are_several and (bool(found.year) or "\n" in gap[0])
        return is_published or is_byline or len(authors.names) > 2
    return is_published and (authors.are_several or authors.is_certain or "by" in mark)


def _cited(title: str, authors: list[str], has_more_authors: bool, tail: str) -> Citation:
    return Citation(
        title=titles.unquoted(_AFTER_TITLE.sub("", one_line(title).strip(" ,").removesuffix("."))),
        authors=authors,
        has_more_authors=has_more_authors,
        venue=titles.venue_in(tail),
        year=titles.year_in(tail),
    )
