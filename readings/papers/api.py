"""The API's PAPER: any string that a person could paste, or the parts of a citation."""

from ninja import Field, Schema

from .actions import PASTE_LENGTH, read_one, with_link
from .citations import Citation, names
from .citations.record import find_year, one_line


class PaperParts(Schema):
    title: str | None = None
    authors: str | list[str] | None = Field(None, max_length=PASTE_LENGTH)
    venue: str | None = None
    year: int | str | None = None
    url: str | None = Field(None, max_length=PASTE_LENGTH)


PaperIn = str | PaperParts


def as_citation(paper: PaperIn) -> Citation:
    if isinstance(paper, str):
        return read_one(paper)
    typed = paper.authors or ""
    authors, has_more = names.split(typed if isinstance(typed, str) else "; ".join(typed))
    citation = Citation(
        title=one_line(paper.title or ""),
        authors=authors,
        has_more_authors=has_more,
        venue=one_line(paper.venue or ""),
        year=find_year(str(paper.year)),
    )
    return with_link(citation, one_line(paper.url or ""))
