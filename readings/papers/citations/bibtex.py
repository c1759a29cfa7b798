"""Reading BibTeX and BibLaTeX as real tools write them."""

import itertools
import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)
from django.utils.translation import gettext_lazy as _

from . import identifiers, links, names
from .latex import to_text
from .record import Citation, Entry, find_year, without_markup

# An abbreviation that is defined by others could otherwise double in size at each step.
MAX_FIELD_LENGTH = 200_000

_START = re.compile(
    r"@[ \t]*(?!(?:string|comment|preamble)\b)(\w+)\s*([{(])(?:([^=,{}@]*+),|(?=\s*+[\w-]++\s*=))",
    re.IGNORECASE,
)
_COMMENT_LINE = re.compile(
    r"^[ \t]*%(?:[ %@\t][^\n{}]*|[ %\t]*(?:@|[\w-]+\s*=).*|[ %\t]*\}[ \t]*|)$", re.MULTILINE
)
_MISSING_COMMA = re.compile(r"""(?<=[}"\d])(?=[ \t]*\n\s*+[A-Za-z]{3,}[ \t]*=[ \t]*[{"\d])""")
# BibTeX wants "and" between names, but people and some publishers write commas or semicolons.
_SEVERAL_NAMES = re.compile(r";\s|^(?=[^,]*+,)[^,]*\b[A-Z]\. \w{2}|,.*,.*,.")
_VENUE_FIELDS = (
    "journal", "journaltitle", "booktitle", "eventtitle", "school", "institution", "publisher",
)  # fmt: skip

# The report of skipped entries says what is wrong; the parser need not also write it to the log.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)


def read(text: str) -> list[Entry]:
    text, keys = _with_numbered_keys(_MISSING_COMMA.sub(",", _COMMENT_LINE.sub("", text)))
    abbreviations: dict[str, str] = {}
    records: list[tuple[model.Block, str, dict[str, str] | None]] = []
    for parsed in parse_string(text, parse_stack=[]).blocks:
        block = getattr(parsed, "ignore_error_block", None) or parsed
        if isinstance(block, model.String):
            abbreviations[block.key.lower()] = _value(block.value, abbreviations)
        elif isinstance(block, model.Entry):
            fields = {f.key.lower(): _value(f.value, abbreviations) for f in reversed(block.fields)}
            records.append((block, keys.get(block.key, block.key), fields))
        elif isinstance(block, model.ParsingFailedBlock):
            start = _START.match(block.raw or "")
            records.append((block, keys.get(start[3], "") if start else "", None))

    by_key = {key.lower(): fields for _block, key, fields in records if key and fields}
    volumes = {fields.get("crossref", "").lower() for _block, _key, fields in records if fields}
    entries = []
    for block, key, own in records:
        line = (block.start_line or 0) + 1
        if own is None:
            entries.append(Entry(line, key, problem=_("A brace, quote or comma is missing.")))
        elif key and key.lower() in volumes and not own.get("author"):
            entries.append(
                Entry(line, key, problem=_("It is a volume that other entries refer to."))
            )
        else:
            entries.append(
                Entry(line, key, _citation(own, by_key.get(own.get("crossref", "").lower(), {})))
            )
    return entries


def _with_numbered_keys(text: str) -> tuple[str, dict[str, str]]:
    """The parser refuses entries whose key is missing or repeated, and tools write both."""
    keys: dict[str, str] = {}
    numbers = itertools.count()

    def numbered(start: re.Match[str]) -> str:
        number = str(next(numbers))
        keys[number] = (start[3] or "").strip()
        return f"@{start[1]}{start[2]}{number}," + "\n" * start[0].count("\n")

    return _START.sub(numbered, text), keys


def _value(raw: str, abbreviations: dict[str, str]) -> str:
    value = ""
    for piece in _pieces(raw):
        if piece.startswith(("{", '"')):
            value += piece[1 : piece.rfind("}" if piece[0] == "{" else '"')]
        else:
            value += abbreviations.get(piece.lower(), piece)
        if len(value) > MAX_FIELD_LENGTH:
            break
    return value[:MAX_FIELD_LENGTH]


def _pieces(raw: str) -> Iterator[str]:
    """Split at each # that joins two pieces, which is one outside all braces and quotes."""
    depth, is_quoted, start = 0, False, 0
    for mark in re.finditer(r'\\.|[{}"#]', raw) if "#" in raw else ():
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == '"' and not depth:
            is_quoted = not is_quoted
        elif mark[0] == "#" and not depth and not is_quoted:
            yield raw[start : mark.start()].strip()
            start = mark.end()
    yield raw[start:].strip()


def _citation(fields: dict[str, str], volume: dict[str, str]) -> Citation:
    def text(*keys: str, source: dict[str, str] = fields) -> str:
        value = next((source[key] for key in keys if source.get(key)), "")
        return without_markup(to_text(value))

    listed = split_multiple_persons_names(" ".join(fields.get("author", "").split()))
    people = [name for name in listed if name.lower() not in {"others", "et al.", "et al"}]
    described = Citation(
        title=": ".join(filter(None, [text("title"), text("subtitle")])),
        authors=[name for written in people for name in _names(written) if name],
        has_more_authors=len(people) < len(listed),
        venue=text(*_VENUE_FIELDS[:4])
        or text("booktitle", "title", source=volume)
        or text(*_VENUE_FIELDS),
        year=find_year(text("year", "date")) or find_year(text("year", "date", source=volume)),
        abstract=text("abstract"),
    )
    if re.match(r"arxiv\b|corr$", described.venue, re.IGNORECASE):
        described = replace(described, venue="arXiv")
    return described.completed_by(*_identified(fields))


def _identified(fields: dict[str, str]) -> Iterator[Citation]:
    def verbatim(name: str) -> str:
        return re.sub(
            r"\\url|\\(?=[_%&#~{}])|[{}]", "", fields.get(name, "").replace("\\textunderscore", "_")
        ).strip()

    link, doi = links.read_field(verbatim("url")), links.read_field(verbatim("doi"))
    yield Citation(doi=doi.doi)
    yield from (link, doi)
    archive = (verbatim("eprinttype") or verbatim("archiveprefix") or "arxiv").lower()
    if archive == "arxiv":
        yield identifiers.first_in(f"arXiv:{verbatim('eprint') or verbatim('arxivid')}")
    yield identifiers.first_in(
        f"PMID:{verbatim('eprint' if archive in {'pubmed', 'pmid'} else 'pmid')}"
    )
    yield identifiers.first_in(verbatim("pmcid"))
    for name in (
        "journal",
        "journaltitle",
        "volume",
        "number",
        "pages",
        "eid",
        "howpublished",
        "note",
        "ee",
    ):
        if name in fields:
            yield links.read_field(verbatim(name))
    yield Citation(pdf_url=links.read_field(verbatim("pdf")).url)


def _names(written: str) -> list[str]:
    outside_braces = re.sub(r"\{[^{}]*\}|\\.", "", written)
    parts = [part.strip() for part in outside_braces.split(",")]
    are_whole_names = len(parts) > 2 and all(" " in part for part in parts)
    if "family=" not in written and (are_whole_names or _SEVERAL_NAMES.search(outside_braces)):
        return names.split(to_text(written))[0]
    return [_name(written.strip(", "))]


def _name(name: str) -> str:
    if "family=" in name:
        parts = dict(re.findall(r"(\w+)=([^,]*)", name))
        return to_text(
            " ".join(parts.get(key, "") for key in ("given", "prefix", "family", "suffix"))
        )
    if "," not in name:
        return to_text(name)
    person = parse_single_name_into_parts(name, strict=False)
    return to_text(" ".join([*person.first, *person.von, *person.last, *person.jr]))
