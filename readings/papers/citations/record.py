"""What is known about a paper, wherever that came from."""

import html
import re
import unicodedata
from dataclasses import dataclass, field, replace

from django.utils.functional import Promise

ARXIV_DOI_PREFIX = "10.48550/arxiv."
ET_AL = "et al."

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Tags go by name, since titles also hold things like <unk> and a<b.
_INLINE_TAG = re.compile(
    r"</?(?:mml:[\w-]+|(?:jats:)?(?:[ibu]|em|strong|su[bp]|inf|scp?|tt|span|italic|bold|"
    r"inline-formula|tex-math))(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>"
)
_BLOCK_TAG = re.compile(r"</?(?:jats:[\w-]+|p|br|div|h\d)(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>")
_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Citation:
    """Text that is unknown is empty. Authors read "Given Family"."""

    title: str = ""
    authors: list[str] = field(default_factory=list)
    has_more_authors: bool = False
    venue: str = ""
    year: int | None = None
    abstract: str = ""
    url: str = ""
    pdf_url: str = ""
    doi: str = ""
    arxiv_id: str = ""
    pmid: str = ""
    pmcid: str = ""
    acl_id: str = ""
    openreview_id: str = ""

    @property
    def byline(self) -> str:
        names = ", ".join(self.authors)
        return f"{names} {ET_AL}" if names and self.has_more_authors else names

    @property
    def identifiers(self) -> dict[str, str]:
        """Those that are known, by kind. An arXiv DOI only repeats the arXiv id."""
        kinds = {
            "doi": "" if self.doi.startswith(ARXIV_DOI_PREFIX) else self.doi,
            "arxiv_id": self.arxiv_id,
            "pmid": self.pmid,
            "pmcid": self.pmcid,
            "acl_id": self.acl_id,
            "openreview_id": self.openreview_id,
        }
        return {kind: value for kind, value in kinds.items() if value}

    def completed_by(self, *others: "Citation") -> "Citation":
        """Fill each gap from the first of the others that can."""
        known = self
        for other in others:
            gaps = {name: value for name, value in vars(other).items() if not getattr(known, name)}
            if known.authors:
                gaps.pop("has_more_authors", None)
            known = replace(known, **gaps)
        return known


@dataclass(frozen=True)
class Entry:
    """One record of a bibliography: its citation, or the reason why it gave none."""

    line: int
    label: str
    citation: Citation | None = None
    problem: str | Promise = ""


def visible(text: str) -> str:
    """Drop what copying from a PDF or a web page brings along unseen."""
    return unicodedata.normalize("NFC", _LIGATURE.sub(_spelled_out, _INVISIBLE.sub("", text)))


def _spelled_out(ligature: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", ligature[0])


def one_line(text: str) -> str:
    return " ".join(visible(text).split())


def without_markup(text: str) -> str:
    """Publishers put HTML and JATS in their fields, sometimes escaped."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return one_line(_BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text)))


def find_year(text: str) -> int | None:
    match = _YEAR.search(text)
    return int(match[0]) if match else None
