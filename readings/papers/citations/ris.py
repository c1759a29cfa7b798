"""Reading RIS, and PubMed's own export, which has the same shape."""

import re
from collections import defaultdict

from . import identifiers, links
from .names import given_first
from .record import Citation, Entry, find_year, without_markup

START = re.compile(
    r"^[ \t]*(?:(?i:TY)[ \t]{1,3}[-–][ \t]*[A-Za-z]+"
    r"|PMID ?- \d+(?=\s+[A-Z]{2,4} *-)|OWN - ERIC)[ \t]*$",
    re.MULTILINE,
)
_TAG = re.compile(
    r"^[ \t]*([A-Z][A-Z\d]{1,3}(?=[ \t]{0,3}[-–](?:\s|$))|[A-Za-z][A-Za-z\d](?=  -)|TY)[ \t]*[-–]",
    re.MULTILINE,
)


def read(text: str) -> list[Entry]:
    records: list[tuple[int, defaultdict[str, list[str]]]] = []
    tags = list(_TAG.finditer(text))
    ends = [tag.start() for tag in tags[1:]] + [len(text)]
    line, counted_to, is_open = 1, 0, False
    for tag, end in zip(tags, ends, strict=True):
        name = tag[1].upper()
        if name in {"TY", "PMID", "OWN"} and (not is_open or name in records[-1][1]):
            line, counted_to = line + text.count("\n", counted_to, tag.start()), tag.start()
            records.append((line, defaultdict(list)))
            is_open = True
        is_open = is_open and name != "ER"
        if is_open:
            records[-1][1][name].append(text[tag.end() : end].strip())
    citations = [(line, _citation(fields)) for line, fields in records]
    return [Entry(line, citation.title, citation) for line, citation in citations]


def _citation(fields: defaultdict[str, list[str]]) -> Citation:
    def values(*tags: str) -> list[str]:
        return [value for tag in tags for value in fields[tag] if value.strip()]

    def text(*tags: str) -> str:
        return without_markup(next(iter(values(*tags)), ""))

    bylines = (values("FAU") or values("AU", "A1")) + (values("CN") if fields["PMID"] else [])
    names = [name for line in bylines for name in without_markup(line).split(";") if name.strip()]
    # In RIS, DP names a database; in PubMed's export it is the date.
    dates = values("DP") if fields["PMID"] or fields["OWN"] else values("PY", "Y1", "DA")
    described = Citation(
        title=text("TI", "T1", "CT", "BT"),
        authors=[given_first(name) for name in names if not name.startswith("et al")],
        has_more_authors=any(name.startswith("et al") for name in names),
        venue=text("JF", "JT", "T2", "JO", "JA", "J2", "C3", "BT", "PB"),
        year=find_year(" ".join(dates)),
        abstract=text("AB", "N2"),
    )
    dois = [links.read_field(value) for value in values("DO", "DOI", "DI", "LID", "AID", "M3")]
    dois += [identifiers.first_in(note) for note in values("N1") if note.lower().startswith("doi")]
    return described.completed_by(
        *(Citation(doi=found.doi) for found in dois),
        *(links.read_field(value) for value in values("UR", "L2", "L3")),
        *dois,
        *(identifiers.from_pmid(value) for value in values("PMID") if value.isdecimal()),
        *(identifiers.first_in(value) for value in values("PMC", "C2", "JF", "JO", "T2")),
        *(Citation(pdf_url=links.read_field(value).url) for value in values("L1")),
    )
