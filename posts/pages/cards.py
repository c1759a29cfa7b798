"""Whole posts, as lists show them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Func, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.safestring import SafeString

from posts.models import Comment, Kind, Post, PostQuerySet
from posts.summary.published import showings
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import Page, page_number

from .fragments import Context, fragments

POSTS_PER_PAGE = 10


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
    # A summary leaves out what its viewer may not see. This stands for what is left.
    showing: str = ""


def page_of_cards(request: HttpRequest, viewer: Viewer, *conditions: Q) -> Page[SafeString]:
    """The posts that meet the conditions, newest first."""
    number = page_number(request)
    rows = _newest(viewer, (number - 1) * POSTS_PER_PAGE, *conditions)
    listed = [Card(*row) for row in rows[:POSTS_PER_PAGE]]
    cards = list(render_cards(listed, viewer).values())
    return Page(cards, number, has_next=len(rows) > POSTS_PER_PAGE)


@prepared
def _newest(viewer: Viewer, start: int, *conditions: Q) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer).filter(*conditions).order_by("-published_at", "-pk")
    return card_rows(posts, viewer)[start : start + POSTS_PER_PAGE + 1]


def card_rows(posts: PostQuerySet, viewer: Viewer) -> QuerySet[Post, Any]:
    comments = Comment.objects.under_visible_parents(viewer).filter(post=OuterRef("pk"))
    count = Subquery(comments.values(count=Func("pk", function="COUNT")))
    columns = "pk", "version", "kind", "author", "author__name", "paper", "reading__meets_at"
    return posts.values_list(*columns, count)


def render_cards(listed: Sequence[Card], viewer: Viewer) -> dict[Card, SafeString]:
    summaries = showings((card.pk for card in listed if card.kind == Kind.SUMMARY), viewer)

    def load(missing: Sequence[Card]) -> dict[Card, Context]:
        posts = (
            Post.objects.visible_to(viewer)
            .select_related("author", "paper", "reading")
            .prefetch_related("tags")
            .in_bulk([card.pk for card in missing])
        )
        for post in posts.values():
            post.show_to(viewer)
            if post.pk in summaries:
                summaries[post.pk].fill_in(post)
            if post.reading:
                post.reading.group = viewer.group
        return {c: {"card": c, "post": posts[c.pk]} for c in missing if c.pk in posts}

    cards = [c._replace(showing=summaries[c.pk].key) if c.pk in summaries else c for c in listed]
    return fragments("pages/_card.html", viewer, cards, load)
