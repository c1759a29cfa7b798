"""Writes a group's newest posts, or readings, as Atom."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html
from django.utils.xmlutils import SimplerXMLGenerator

from posts.models import Kind, Post
from posts.summary.published import fill_in_summaries
from readinggroup.addresses import absolute, with_absolute_links
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readinggroup.markup.mentions import without_mentions
from readinggroup.markup.plain import with_typed_formulas
from readinggroup.times import moment
from readings.models import Reading

from .headings import POST_COLUMNS, Heading, post_heading

ENTRIES = 10

Entry = dict[str, Any]

_LABEL = re.compile(r"(/\d+)[^/]*/$")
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
        feed.add_item(**entry)
    return feed.writeString("utf-8")


def post_entries(viewer: Viewer, *, tag: str = "") -> Iterator[Entry]:
    rows = _newest(viewer, tag)
    summaries = _whole_summaries(viewer, [row[3] for row in rows if row[4] == Kind.SUMMARY])
    for html, published_at, edited_at, pk, *columns in rows:
        heading = post_heading(viewer.group, pk, *columns)
        html = summaries.get(pk, html)
        shown = html if viewer.member else without_mentions(html)
        yield _entry(heading, shown, published_at, edited_at)


@prepared
def _newest(viewer: Viewer, tag: str) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer)
    if tag:
        posts = posts.filter(tags__slug=tag)
    newest = posts.order_by("-published_at", "-pk")[:ENTRIES]
    return newest.values_list("html", "published_at", "edited_at", *POST_COLUMNS)


def _whole_summaries(viewer: Viewer, ids: list[int]) -> dict[int, str]:
    summaries = list(Post.objects.visible_to(viewer).filter(pk__in=ids)) if ids else []
    fill_in_summaries(summaries, viewer)
    return {summary.pk: summary.html for summary in summaries}


def reading_entries(viewer: Viewer) -> Iterator[Entry]:
    readings = Reading.objects.visible_to(viewer).announced().select_related("leader")
    for reading in readings.with_papers().order_by("-meets_at")[:ENTRIES]:
        place = reading.place if viewer.member else reading.public_place
        with timezone.override(viewer.zone):
            when_and_where = " · ".join(filter(None, [moment(reading.meets_at), place]))
        html = format_html("<p>{}</p>{}", when_and_where, reading.body)
        leader = str(reading.leader or viewer.group)
        heading = Heading("reading", str(reading), reading.get_absolute_url(), leader)
        yield _entry(heading, html, reading.announced_at or reading.meets_at)


def _entry(
    heading: Heading, html: str, published: datetime, edited: datetime | None = None
) -> Entry:
    return {
        "title": _NOT_XML.sub("", heading.title),
        "link": absolute(heading.url),
        # The address without its words, which stays the same when the title changes.
        "unique_id": absolute(_LABEL.sub(r"\1/", heading.url)),
        "author_name": _NOT_XML.sub("", heading.author),
        "description": None,
        "content": _for_a_reader(html),
        "pubdate": published,
        "updateddate": edited or published,
    }


def _for_a_reader(html: str) -> str:
    """A feed reader neither typesets maths nor knows this site's address."""
    html = with_absolute_links(with_typed_formulas(html))
    # The renderer has removed every other character that XML forbids.
    return html.replace("\ufffe", "").replace("\uffff", "")
