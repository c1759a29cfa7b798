"""Citations with a label on each line, as in arXiv's mails: "Title: …", "Authors: …"."""

import re

from . import names
from .record import Citation, find_year, one_line

_TITLE = re.compile(r"^(?=Title:)", re.MULTILINE | re.IGNORECASE)
_FIELD = re.compile(r"^([A-Za-z()-]{3,12}):[ \t]*(.*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


def records(text: str) -> list[str]:
    """Each paper's lines. One paper's may start above its title."""
    before, *rest = _TITLE.split(text)
    if len(rest) == 1:
        return [text]
    return [] if before.strip() else rest


def read(text: str) -> Citation | None:
    fields = {label.lower(): one_line(value) for label, value in reversed(_FIELD.findall(text))}
    if not fields.get("title"):
        return None
    authors, has_more = names.split(
        fields.get("authors") or fields.get("author") or fields.get("author(s)", "")
    )
    return Citation(
        title=fields["title"],
        authors=authors,
        has_more_authors=has_more,
        venue=fields.get("venue") or fields.get("journal", ""),
        year=find_year(fields.get("year") or fields.get("date") or fields.get("venue", "")),
    )
