"""Whole posts, as lists show them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from posts.models import Comment, Kind, Post, PostQuerySet
from posts.summary.published import fill_in
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import Page, page_of

from .fragments import Context, fragments

POSTS_PER_PAGE = 10
TEMPLATE = "pages/_card.html"


class Card(NamedTuple):
    """A post's version, and what its card shows that the version does not cover."""

    pk: int
    version: int
    kind: str
    author_id: int
    author_name: str
    paper_id: int | None
    meets_at: datetime | None
    comments: int
    is_on_its_reading: bool = False
    # Where members can mark it for the meeting: how many have, and whether the viewer has.
    marks: tuple[int, bool] | None = None


def cards(posts: PostQuerySet, viewer: Viewer) -> list[SafeString]:
    return render_cards(read_cards(posts, viewer), viewer)


def page_of_cards(request: HttpRequest, posts: PostQuerySet, viewer: Viewer) -> Page[SafeString]:
    page = page_of(request, _rows(posts.order_by("-published_at", "-pk")), POSTS_PER_PAGE)
    return replace(page, rows=render_cards(_with_comments(page.rows, viewer), viewer))


def read_cards(posts: PostQuerySet, viewer: Viewer) -> list[Card]:
    return _with_comments(list(_rows(posts)), viewer)


def render_cards(listed: Sequence[Card], viewer: Viewer) -> list[SafeString]:
    def load(missing: Sequence[Card]) -> dict[Card, Context]:
        posts = (
            Post.objects.visible_to(viewer)
            .select_related("author", "paper", "reading")
            .prefetch_related("tags")
            .in_bulk([card.pk for card in missing])
        )
        fill_in(posts.values(), viewer)
        for post in posts.values():
            if post.reading:
                post.reading.group = viewer.group
        return {c: {"card": c, "post": posts[c.pk]} for c in missing if c.pk in posts}

    # A summary leaves out what its viewer may not see, so it is never shared.
    summaries = [card for card in listed if card.kind == Kind.SUMMARY]
    html = fragments(TEMPLATE, viewer, [card for card in listed if card not in summaries], load)
    if summaries:
        for card, context in load(summaries).items():
            shown = context | {"group": viewer.group, "me": viewer.member}
            html[card] = render_to_string(TEMPLATE, shown)
    return [html[card] for card in listed if card in html]


def _rows(posts: PostQuerySet) -> QuerySet[Post, Any]:
    return posts.values_list(
        "pk", "version", "kind", "author", "author__name", "paper", "reading__meets_at"
    )


def _with_comments(rows: Sequence[Any], viewer: Viewer) -> list[Card]:
    comments = Comment.objects.under_visible_parents(viewer).filter(post__in=[r[0] for r in rows])
    counts = dict(comments.values_list("post").annotate(Count("pk")))
    return [Card(*row, counts.get(row[0], 0)) for row in rows]  # type: ignore[call-arg]
