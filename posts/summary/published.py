"""A published summary is put together for each viewer, from the parts that they may see."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.core.cache import cache
from django.db.models import Exists, OuterRef, prefetch_related_objects
from django.utils.translation import get_language

from posts.fingerprints import fingerprint
from posts.models import Kind, Post
from readinggroup.groups.viewer import Viewer
from readings.models import FocusPaper

from .document import Document
from .models import Part, Section

BYLINE = ("authors", "has_more_authors", "venue", "year")
# All that a part shows and that can change without publishing again. The cache key holds these.
CHANGEABLE = (
    # Deleting an account rewrites the texts that name its owner.
    *("text", "sources__text", "renderer_version"),
    *(f"paper__{field}" for field in ("title", "url", *BYLINE)),
    *(f"claim__{field}" for field in ("member__name", "paper__title")),
    *(f"sources__{field}" for field in ("renderer_version", "post__title", "post__author__name")),
)


def fill_in_summaries(posts: Iterable[Post], viewer: Viewer) -> None:
    """Give the summaries among these posts their whole `html` and `text`. Never save them."""
    summaries = [post for post in posts if post.kind == Kind.SUMMARY]
    if not summaries:
        return
    states = _visible_parts(summaries, viewer)
    focus = FocusPaper.objects.filter(reading__in=[post.reading_id for post in summaries])
    focus_titles = list(focus.values_list("reading", "paper__title", "paper__url"))
    for post in summaries:
        titles = [title or url for pk, title, url in focus_titles if pk == post.reading_id]
        key = fingerprint("summary", viewer.group.slug, get_language(), titles, states[post.pk])
        if (shown := cache.get(key)) is None:
            document = Document(viewer.group, titles, _load(states[post.pk], viewer))
            cache.set(key, shown := (document.html(), document.markdown()))
        html, markdown = shown
        post.html += html
        post.text = f"{post.text}\n\n{markdown}".strip()


def parts_of(summary: Post, viewer: Viewer) -> list[Part]:
    return _load(_visible_parts([summary], viewer)[summary.pk], viewer)


def _visible_parts(summaries: list[Post], viewer: Viewer) -> dict[int, dict[int, list[Any]]]:
    """For each summary, the ids of the parts that the viewer may see, with their state."""
    parts = Part.objects.filter(published_in__in=[post.pk for post in summaries])
    if viewer.member is None:
        parts = parts.exclude(section=Section.AWAITED)
    is_visible = Exists(Post.objects.visible_to(viewer).filter(pk=OuterRef("sources__post")))
    columns = ("published_in", "pk", "sources__post", "is_seen", *CHANGEABLE)
    rows = list(parts.annotate(is_seen=is_visible).order_by("pk", "sources").values_list(*columns))
    hidden = {pk for _, pk, source, is_seen, *_ in rows if source and not is_seen}
    found: dict[int, dict[int, list[Any]]] = defaultdict(dict)
    for summary, pk, *state in rows:
        if pk not in hidden:
            found[summary].setdefault(pk, []).append(state)
    return found


def _load(ids: Iterable[int], viewer: Viewer) -> list[Part]:
    parts = list(Part.objects.filter(pk__in=ids).with_quotes(viewer).order_by("position"))
    prefetch_related_objects([p for p in parts if p.claim_id], "claim__member", "claim__paper")
    return parts
