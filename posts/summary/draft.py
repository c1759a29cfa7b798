"""The leader's draft: the week's parts, with whatever the leader has done to them."""

from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.utils.translation import gettext as _

from posts.fingerprints import fingerprint
from posts.models import Kind, Post
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from . import published
from .document import Document
from .models import Part, Quote, Section
from .week import Week


class PartGoneError(Http404):
    """The draft has no such part, as when its post was deleted or its paper merged."""


class Draft:
    def __init__(self, reading: Reading, member: Member) -> None:
        if not reading.is_run_by(member):
            raise PermissionDenied(_("Only the leader and admins can see the draft summary."))
        self.reading = reading
        self.viewer = Viewer.of(member)
        self.week = Week(reading, self.viewer)

    @cached_property
    def post(self) -> Post | None:
        """The published summary."""
        posts = Post.objects.visible_to(self.viewer).filter(reading=self.reading, kind=Kind.SUMMARY)
        return posts.order_by("pk").last()

    @cached_property
    def parts(self) -> list[Part]:
        """Dropped ones too, in the order of the page."""
        parts = {part.key: part for part in self.week.parts()}
        # Read before the post: publishing moves the opening words from one to the other.
        touched_parts = self._touched()
        # Once published, the opening words are the post's own text.
        if self.post:
            opening = parts[Section.OPENING]
            opening.text, opening.html = self.post.text, self.post.html
        for key, touched in touched_parts.items():
            if fresh := parts.get(key):
                parts[key] = _combined(touched, fresh)
            elif touched.text:
                touched.offer = []
                parts[key] = touched
        sections = list(Section)
        return sorted(
            parts.values(),
            key=lambda part: (
                sections.index(Section(part.section)),
                part.position is None,
                part.position or 0,
            ),
        )

    def part(self, key: str) -> Part:
        for part in self.parts:
            if part.key == key and part.section != Section.AWAITED:
                return part
        raise PartGoneError

    def drafted_text(self, part: Part) -> str:
        """What the part says unless the leader rewords it."""
        if part.section == Section.OVERVIEW:
            return self.document.overview
        return "\n\n".join(quote.text for quote in sources(part) if quote.text)

    @cached_property
    def document(self) -> Document:
        titles = [str(paper) for paper in self.week.focus_papers]
        return Document(self.viewer.group, titles, self.kept(with_awaited=False))

    def kept(self, *, with_awaited: bool) -> list[Part]:
        """What publishing would show below the opening words."""
        left_out = {Section.OPENING} if with_awaited else {Section.OPENING, Section.AWAITED}
        return [
            p for p in self.parts if p.is_visible and not p.is_dropped and p.section not in left_out
        ]

    @cached_property
    def published_parts(self) -> list[Part]:
        return published.parts_of(self.post, self.viewer) if self.post else []

    @property
    def names_awaited(self) -> bool:
        return any(part.section == Section.AWAITED for part in self.published_parts)

    @property
    def is_published_as_it_stands(self) -> bool:
        kept = self.kept(with_awaited=self.names_awaited)
        return self.has_published(self.part(Section.OPENING), kept)

    def has_published(self, opening: Part, parts: list[Part]) -> bool:
        if not self.post or self.post.text != opening.text:
            return False
        return [_shown(part) for part in parts] == [_shown(part) for part in self.published_parts]

    @property
    def fingerprint(self) -> str:
        """Changes whenever the words that publishing would show do."""
        kept = self.kept(with_awaited=False)
        return fingerprint(self.part(Section.OPENING).text, [_shown(part) for part in kept])

    def _touched(self) -> dict[str, Part]:
        rows = Part.objects.in_group(self.viewer.group).filter(
            reading=self.reading, published_in=None
        )
        touched: dict[str, Part] = {}
        for row in rows.with_quotes(self.viewer).order_by("pk"):
            first = touched.setdefault(row.key, row)
            if first is not row:
                # Their papers were merged, or their posts erased. The words on both are kept.
                first.set_text(f"{first.text}\n\n{row.text}".strip())
                first.quotes += row.quotes
                first.has_lost_source |= row.has_lost_source
        return touched


def fingerprint_of(part: Part) -> str:
    """Changes whenever the part's words or sources do."""
    return fingerprint(part.text, _said(part.quotes), _said(part.offer or []))


def sources(part: Part) -> list[Quote]:
    """What a part would quote now."""
    return part.offer or [quote for quote in part.quotes if quote.is_visible]


def _combined(touched: Part, fresh: Part) -> Part:
    if not touched.text:
        touched.quotes = fresh.quotes
    elif _said(touched.quotes) != _said(fresh.quotes):
        touched.offer = fresh.quotes
        # The wording waits for the leader, but a late reader is named at once.
        named = {quote.post_id for quote in touched.quotes}
        touched.quotes += [Quote(post=q.post) for q in fresh.quotes if q.post_id not in named]
    return touched


def _said(quotes: list[Quote]) -> list[tuple[int, str]]:
    return sorted((quote.post_id, quote.text) for quote in quotes)


def _shown(part: Part) -> object:
    is_counted_afresh = part.section == Section.OVERVIEW and not part.text
    return str(part.key), part.text, [] if is_counted_afresh else _said(part.quotes)
