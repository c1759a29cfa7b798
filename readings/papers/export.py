"""Papers as BibTeX that compiles."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache

from django.utils.encoding import iri_to_uri
from django.utils.text import slugify
from pylatexenc.latexencode import unicode_to_latex

from .citations import names
from .models import Paper

_MEETING = re.compile(r"proc\b|proceedings|conference|workshop|symposium|meeting", re.IGNORECASE)
_MEETING_ACRONYM = re.compile(
    r"(?!PNAS|JMLR|TACL|JAMA|NEJM|BMJ|JAIR|PLOS)(?:[A-Z-]{3,}|NeurIPS)\b\W*\d*"
)
# arXiv's titles hold TeX. A formula is passed on only if it is sure to compile.
_SYMBOL = (
    r"\\(?:alpha|beta|gamma|delta|epsilon|theta|lambda|mu|pi|sigma|tau|phi|omega"
    r"|ell|infty|log|times)(?![A-Za-z])"
)
_ATOM = rf"(?:[A-Za-z\d()+=,./*-]|{_SYMBOL})"
_FORMULA = re.compile(rf"(\$(?! )(?:{_ATOM}(?:[_^](?:{_ATOM}|\{{{_ATOM}+\}}))?| )+(?<! )\$(?!\d))")
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0306": "u",
    "\u0323": "d",
}
# BibTeX counts even escaped braces.
_SPELLED_OUT = {"{": r"\textbraceleft", "}": r"\textbraceright", '"': "''"}


def bibtex(papers: Iterable[Paper]) -> str:
    used: Counter[str] = Counter()
    entries = []
    for paper in papers:
        key = _key(paper)
        used[key] += 1
        entries.append(_entry(paper, key if used[key] == 1 else f"{key}:{used[key]}"))
    return "\n".join(entries)


def is_from_a_meeting(paper: Paper) -> bool:
    if paper.venue.startswith(("Proceedings of the National", "Proceedings of the Royal")):
        return False
    return bool(_MEETING.search(paper.venue) or _MEETING_ACRONYM.fullmatch(paper.venue))


def _key(paper: Paper) -> str:
    author = slugify(names.family(paper.authors[0])) if paper.authors else ""
    word = next((word for word in slugify(paper.title).split("-") if len(word) > 3), "")
    return re.sub(r"[-_]", "", f"{author[:20]}{paper.year or ''}{word[:20]}") or "paper"


def _entry(paper: Paper, key: str) -> str:
    if not (paper.venue and paper.authors and paper.year) or paper.venue == "arXiv":
        kind, venue_field = "misc", "howpublished"
    elif is_from_a_meeting(paper):
        kind, venue_field = "inproceedings", "booktitle"
    else:
        kind, venue_field = "article", "journal"
    authors = [*map(_author, paper.authors), *["others"] * paper.has_more_authors]
    fields = {
        "title": _title(str(paper)),
        "author": " and ".join(authors),
        "key": "" if authors else key,  # What a style sorts by when there is no author.
        venue_field: _escaped(paper.venue),
        "year": paper.year,
        "doi": re.sub(r"[{}\\]", "", paper.doi),
        "eprint": paper.arxiv_id,
        "archiveprefix": paper.arxiv_id and "arXiv",
        "url": iri_to_uri(paper.url),
    }
    lines = [f"  {name} = {{{value}}},\n" for name, value in fields.items() if value]
    return f"@{kind}{{{key},\n{''.join(lines)}}}\n"


def _author(name: str) -> str:
    family = names.family(name)
    if family == name or re.search(r",|\band\b", name, re.IGNORECASE):
        return f"{{{_escaped(name)}}}"
    given, _, suffix = name.rpartition(family)
    return ", ".join(_escaped(part.strip()) for part in (family, suffix, given) if part.strip())


def _title(title: str) -> str:
    """Braces keep a style from lowering the case of formulas and of words such as BERT."""

    def word(match: re.Match[str]) -> str:
        has_inner_capital = match[0][1:] != match[0][1:].lower()
        return f"{{{_escaped(match[0])}}}" if has_inner_capital else _escaped(match[0])

    return "".join(
        f"{{{part}}}" if position % 2 else re.sub(r"\w+|\W", word, part)
        for position, part in enumerate(_FORMULA.split(title))
    )


def _escaped(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9 .,:;()/'?!-]", lambda char: _command(char[0]), text)


@cache
def _command(char: str) -> str:
    latex = _SPELLED_OUT.get(char) or unicode_to_latex(
        char, replacement_latex_protection="none", unknown_char_warning=False
    )
    if "\\cyr" in latex.lower():  # Those need a package, while the letters need only XeLaTeX.
        return char
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if latex == char and marks and letter.isascii():
        latex = letter  # Vietnamese stacks its accents, and pdfLaTeX has none for some.
        for accent in filter(None, map(_ACCENTS.get, marks)):
            latex = f"\\{accent}{{{latex}}}"
    return f"{{{latex}}}" if latex.startswith("\\") else latex
