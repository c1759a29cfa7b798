"""The draft, laid out for the leader's pages."""

from dataclasses import dataclass, replace
from itertools import groupby

from django.urls import reverse
from django.utils.safestring import SafeString

from readinggroup.groups.content import Audience

from .document import render_quotes
from .draft import Draft, fingerprint_of
from .models import Part, Section


@dataclass(frozen=True)
class Row:
    part: Part
    key: str
    name: str
    url: str
    html: SafeString
    offer: SafeString | str
    # The keys of its neighbours in its section.
    above: str = ""
    below: str = ""

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.part)

    @property
    def has_notice(self) -> bool:
        part = self.part
        return not part.is_dropped and (part.offer is not None or not part.is_visible)


def context(draft: Draft) -> dict[str, object]:
    parts = [part for part in draft.parts if part.section != Section.AWAITED]
    awaited = [part for part in draft.parts if part.section == Section.AWAITED]
    is_public = Audience.of_writing(draft.viewer.group) == draft.reading.audience == Audience.PUBLIC
    return {
        "draft": draft,
        "reading": draft.reading,
        "sections": [
            (Section(section), _rows(draft, list(run)))
            for section, run in groupby(parts, key=lambda part: part.section)
        ],
        "awaited": [draft.document.part_html(part) for part in awaited],
        "matches": draft.week.near_matches,
        "silent": draft.week.silent,
        "can_be_public": is_public and (not draft.post or draft.post.audience == Audience.PUBLIC),
    }


def row(draft: Draft, part: Part) -> Row:
    render_quotes([*part.quotes, *(part.offer or [])])
    offer = ""
    if part.offer:
        offered = Part(section=part.section, paper=part.paper)
        offered.quotes = part.offer
        offer = draft.document.part_html(offered)
    url = reverse("summary:reword", args=[draft.viewer.group.slug, draft.reading.pk, part.key])
    return Row(part, part.key, _name(part), url, draft.document.part_html(part), offer)


def _rows(draft: Draft, parts: list[Part]) -> list[Row]:
    keys = ["", *(part.key for part in parts), ""]
    return [
        replace(row(draft, part), above=above, below=below)
        for above, part, below in zip(keys, parts, keys[2:], strict=False)
    ]


def _name(part: Part) -> str:
    label = Section(part.section).label
    if part.commentary_id and part.quotes:
        return f"{label}: {part.quotes[0].post.author}"
    return str(part.paper or label)
