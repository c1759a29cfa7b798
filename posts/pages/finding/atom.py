"""Writes a group's newest posts, or readings, as Atom."""

import re
from collections.abc import Iterator
from typing import Any

from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.utils.xmlutils import SimplerXMLGenerator

from posts.models import Post
from posts.summary.published import fill_in
from readinggroup.addresses import absolute
from readinggroup.groups.viewer import Viewer
from readinggroup.markup.plain import FORMULA
from readinggroup.times import moment
from readings.models import Reading

ENTRIES = 10

Entry = dict[str, Any]

_LINK_ON_THIS_SITE = re.compile(r'(<(?:a|img) [^>]*?\b(?:href|src)=")/(?!/)')
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class WholeTextFeed(Atom1Feed):
    def add_item_elements(self, handler: SimplerXMLGenerator, item: Entry) -> None:
        super().add_item_elements(handler, item)
        handler.addQuickElement("content", item["content"], {"type": "html"})


def write(viewer: Viewer, entries: Iterator[Entry], *, path: str) -> str:
    group = viewer.group
    feed = WholeTextFeed(
        title=_NOT_XML.sub("", group.name),
        link=absolute(group.get_absolute_url()),
        description="",
        subtitle=_NOT_XML.sub("", group.description) or None,
        feed_url=absolute(path),
        feed_guid=absolute(path),
    )
    for entry in entries:
        feed.add_item(description=None, **entry)
    return feed.writeString("utf-8")


def post_entries(viewer: Viewer, *, tag: str = "") -> Iterator[Entry]:
    posts = Post.objects.visible_to(viewer)
    if tag:
        posts = posts.filter(tags__slug=tag)
    newest = list(
        posts.select_related("author", "paper")
        .only(
            *("group", "kind", "reading", "title", "html", "text", "published_at", "edited_at"),
            *("author__name", "paper__title", "paper__url"),
        )
        .order_by("-published_at", "-pk")[:ENTRIES]
    )
    fill_in(newest, viewer)
    for post in newest:
        yield _entry(post, post.author.name, post.html) | {
            "pubdate": post.published_at,
            "updateddate": post.edited_at or post.published_at,
        }


def reading_entries(viewer: Viewer) -> Iterator[Entry]:
    readings = Reading.objects.visible_to(viewer).announced().select_related("leader")
    for reading in readings.with_papers().order_by("-meets_at")[:ENTRIES]:
        with timezone.override(viewer.zone):
            when_and_where = " · ".join(filter(None, [moment(reading.meets_at), reading.place]))
        html = format_html("<p>{}</p>{}", when_and_where, reading.body)
        announced_at = reading.announced_at or reading.meets_at
        yield _entry(reading, str(reading.leader or viewer.group), html) | {
            "pubdate": announced_at,
            "updateddate": announced_at,
        }


def _entry(row: Post | Reading, author: str, html: str) -> Entry:
    link = absolute(row.get_absolute_url())
    return {
        "title": _NOT_XML.sub("", str(row)),
        "link": link,
        # The address without its words, which stays the same when the title changes.
        "unique_id": link.replace(f"/{row.labelled_id}/", f"/{row.pk}/"),
        "author_name": _NOT_XML.sub("", author),
        "content": _NOT_XML.sub("", _for_a_reader(html)),
    }


def _for_a_reader(html: str) -> str:
    """A feed reader neither typesets maths nor knows this site's address."""
    html = FORMULA.sub(lambda found: ("$${}$$" if found[1] else "${}$").format(found[2]), html)
    return _LINK_ON_THIS_SITE.sub(lambda link: link[1] + absolute("/"), html)
