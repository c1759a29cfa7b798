"""The comments under a post or a reading, as HTML."""

from dataclasses import dataclass, field
from typing import Any

from django.core.cache import cache
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.safestring import SafeString

from readinggroup.groups.content import Audience
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from .file_audiences import files_to_decide, is_on_the_web
from .fingerprints import fingerprint
from .models import Comment, Post

LATEST = 100


@dataclass
class Thread:
    """A comment and its replies. The comment is None if only its replies are left."""

    comment: Comment | None = None
    replies: list[Comment] = field(default_factory=list)


def thread_html(on: Post | Reading, viewer: Viewer, *, reply_url: str, whole: bool) -> SafeString:
    """One light query says what the viewer may see; the HTML is cached by exactly that."""
    under = "post" if isinstance(on, Post) else "reading", on.pk
    limit = None if whole else LATEST
    rows = _versions(viewer, under, limit)
    if not rows:
        return SafeString()
    me = viewer.member.pk if viewer.member else None
    # Members who wrote none of these see the same buttons as one another.
    reader = me if any(author == me for _, _, author, _ in rows) else None
    locale = translation.get_language(), timezone.get_current_timezone_name(), timezone.now().year
    has_earlier, urls = len(rows) == limit, (on.get_absolute_url(), reply_url)
    has_buttons = viewer.member is not None and not viewer.group.archived_at
    tells_of_files = has_buttons and reader is not None and is_on_the_web(on)
    rights = me is None, reader, viewer.is_admin, has_buttons, tells_of_files
    key = fingerprint("thread", rows, has_earlier, urls, rights, locale)
    html: SafeString | None = cache.get(key)
    if html is None:
        shown = _visible(viewer, under).filter(pk__range=(rows[-1][0], rows[0][0]))
        comments = list(shown.select_related("author").defer("text").order_by("created_at", "pk"))
        for comment in comments:
            comment.on = on
            comment.show_to(viewer)
            if tells_of_files and comment.author_id == me and comment.audience == Audience.PUBLIC:
                comment.files = files_to_decide(comment)  # type: ignore[attr-defined]
        context = {
            "threads": _threads(comments),
            "has_earlier": has_earlier,
            "slug": viewer.group.slug,
            "reply_url": reply_url,
            "reader": reader,
            "is_admin": viewer.is_admin,
            "has_buttons": has_buttons,
        }
        html = render_to_string("posts/_thread.html", context)
        if len(rows) <= LATEST:  # The cache limits its entries' number, and not their size.
            cache.set(key, html)
    return html


def _visible(viewer: Viewer, under: tuple[str, int]) -> QuerySet[Comment]:
    return Comment.objects.under_visible_parents(viewer).filter(under).order_by("-pk")


@prepared
def _versions(viewer: Viewer, under: tuple[str, int], limit: int | None) -> QuerySet[Comment, Any]:
    return _visible(viewer, under).values_list("pk", "version", "author", "author__name")[:limit]


def _threads(comments: list[Comment]) -> list[Thread]:
    threads: dict[int, Thread] = {}
    for comment in comments:
        thread = threads.setdefault(comment.parent_id or comment.pk, Thread())
        if comment.parent_id:
            thread.replies.append(comment)
        else:
            thread.comment = comment
    return list(threads.values())
