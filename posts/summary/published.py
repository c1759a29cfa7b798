"""A published summary is put together for each viewer, from the parts that they may see."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.core.cache import cache
from django.db.models import Exists, OuterRef, QuerySet, prefetch_related_objects
from django.utils.translation import get_language

from posts.fingerprints import fingerprint
from posts.models import Kind, Post
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import FocusPaper

from .document import Document
from .models import Part, Section

BYLINE = ("authors", "has_more_authors", "venue", "year")
# All that a part shows and that can change without publishing again. The cache key holds these.
CHANGEABLE = (
    # Deleting an account rewrites the texts that name its owner.
    *("text", "sources__text", "renderer_version"),
    *(f"paper__{name}" for name in ("title", "url", *BYLINE)),
    *(f"claim__{name}" for name in ("member__name", "paper__title")),
    *(f"sources__{name}" for name in ("renderer_version", "post__title", "post__author__name")),
)


@dataclass
class Showing:
    """What one viewer gets of a summary. `parts` has the state of each that they may see."""

    viewer: Viewer
    parts: dict[int, list[Any]] = field(default_factory=dict)
    focus_titles: list[str] = field(default_factory=list)

    @cached_property
    def key(self) -> str:
        slug = self.viewer.group.slug
        return fingerprint("summary", slug, get_language(), self.focus_titles, self.parts)

    def fill_in(self, summary: Post) -> None:
        """Give it its whole `html` and `text`. Never save it."""
        if (shown := cache.get(self.key)) is None:
            parts = _load(self.parts, self.viewer)
            document = Document(self.viewer.group, self.focus_titles, parts)
            cache.set(self.key, shown := (document.html(), document.markdown()))
        html, markdown = shown
        summary.html += html
        summary.text = f"{summary.text}\n\n{markdown}".strip()


def showings(summary_ids: Iterable[int], viewer: Viewer) -> dict[int, Showing]:
    found = {pk: Showing(viewer) for pk in summary_ids}
    if not found:
        return found
    rows = _states(viewer, tuple(found))
    hidden = {pk for _, pk, source, is_seen, *_ in rows if source and not is_seen}
    for summary, pk, *state in rows:
        if pk not in hidden:
            found[summary].parts.setdefault(pk, []).append(state)
    for summary, title, url in _focus_papers(tuple(found)):
        found[summary].focus_titles.append(title or url)
    return found


def fill_in_summaries(posts: Iterable[Post], viewer: Viewer) -> None:
    summaries = [post for post in posts if post.kind == Kind.SUMMARY]
    shown = showings((post.pk for post in summaries), viewer)
    for post in summaries:
        shown[post.pk].fill_in(post)


def parts_of(summary: Post, viewer: Viewer) -> list[Part]:
    return _load(showings([summary.pk], viewer)[summary.pk].parts, viewer)


@prepared
def _states(viewer: Viewer, summary_ids: tuple[int, ...]) -> QuerySet[Part, Any]:
    parts = Part.objects.filter(published_in__in=summary_ids)
    if viewer.member is None:
        parts = parts.exclude(section=Section.AWAITED)
    is_visible = Exists(Post.objects.visible_to(viewer).filter(pk=OuterRef("sources__post")))
    columns = ("published_in", "pk", "sources__post", "is_seen", *CHANGEABLE)
    return parts.annotate(is_seen=is_visible).order_by("pk", "sources").values_list(*columns)


@prepared
def _focus_papers(summary_ids: tuple[int, ...]) -> QuerySet[FocusPaper, Any]:
    focus = FocusPaper.objects.filter(reading__posts__in=summary_ids)
    return focus.values_list("reading__posts", "paper__title", "paper__url")


def _load(ids: Iterable[int], viewer: Viewer) -> list[Part]:
    parts = list(Part.objects.filter(pk__in=ids).with_quotes(viewer).order_by("position"))
    prefetch_related_objects([p for p in parts if p.claim_id], "claim__member", "claim__paper")
    return parts
