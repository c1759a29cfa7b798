"""Turns the index's matches into results, keeping only what the viewer may see."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from typing import Any

from django.db.models import QuerySet, TextChoices
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from posts.models import Comment, Kind, Post, Tag, comment_url, deleted_with_comments
from readinggroup.groups.models import Member
from readinggroup.groups.prepared import rows_by_id
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import Page
from readinggroup.search import query
from readinggroup.search.snippets import completions, highlight, snippet
from readings.models import Reading
from readings.papers.models import Paper

from .headings import POST_COLUMNS, Heading, post_heading
from .names import people_called, tags_called

MAX_QUERY_LENGTH = 1000
PAGE_SIZE = 10
LAST_PAGE = 100
LARGEST_CHECK = 500


class ResultKind(TextChoices):
    POST = "post", _("Post")
    COMMENT = "comment", _("Comment")
    READING = "reading", _("Reading")
    PAPER = "paper", _("Paper")


KINDS = dict([*ResultKind.choices, *Kind.choices])


@dataclass(frozen=True)
class Result:
    kind: str
    title: str
    marked_title: SafeString
    url: str
    author: str
    date: datetime
    snippet: SafeString

    @property
    def label(self) -> str:
        return str(KINDS[self.kind])


@dataclass(frozen=True)
class Findings(Page[Result]):
    """People and tags are offered when no text has the whole words."""

    people: Sequence[Member] = ()
    tags: Sequence[Tag] = ()


def search(
    viewer: Viewer,
    text: str,
    *,
    kind: str = "",
    person: int | None = None,
    year: int | None = None,
    page: int = 1,
) -> Findings:
    """`kind` is a kind of result, or of post."""
    text, page = text[:MAX_QUERY_LENGTH], min(max(page, 1), LAST_PAGE)
    span = _year(year, viewer) if year else None
    end = page * PAGE_SIZE

    def first_hits(phrases: list[query.Phrase], start: str) -> list[tuple[int, Heading]]:
        matches = query.matches(
            phrases, start, group_id=viewer.group.pk, kind=kind, author_id=person, span=span
        )
        return list(islice(_hits(viewer, matches, end + 1), end + 1))

    phrases, start = query.parse(text), ""
    hits = first_hits(phrases, start)
    people, tags = [], []
    # Only what the viewer may see decides this, or it would betray a hidden text's words.
    if phrases and not hits:
        people, tags = people_called(viewer, text), tags_called(viewer, text)
        if unfinished := query.parse_unfinished(text):
            phrases, start = unfinished
            hits = first_hits(phrases, start)
    results = list(_results(dict(hits[end - PAGE_SIZE : end]), phrases, start))
    return Findings(results, page, len(hits) > end and page < LAST_PAGE, people, tags)


def _results(
    headings: dict[int, Heading], phrases: list[query.Phrase], start: str
) -> Iterator[Result]:
    excerpts = query.excerpts(list(headings))
    for entry_id, heading in headings.items():
        if excerpt := excerpts.get(entry_id):
            marked = phrases
            if start:
                marked = phrases + completions(start, f"{heading.title} {excerpt.text}")
            yield Result(
                **heading._asdict(),
                marked_title=highlight(heading.title, marked),
                date=excerpt.date,
                snippet=snippet(excerpt.text, excerpt.terms, marked),
            )


def _year(year: int, viewer: Viewer) -> query.Span:
    return datetime(year, 1, 1, tzinfo=viewer.zone), datetime(year + 1, 1, 1, tzinfo=viewer.zone)


def _hits(
    viewer: Viewer, matches: Iterator[query.Match], size: int
) -> Iterator[tuple[int, Heading]]:
    """The entry id and heading of each visible match. The first check is usually the only one."""
    while batch := list(islice(matches, min(size, LARGEST_CHECK))):
        ids: defaultdict[str, list[int]] = defaultdict(list)
        for match in batch:
            ids[match.kind].append(match.object_id)
        headings = _visible(viewer, ids)
        for match in batch:
            if heading := headings.get((match.kind, match.object_id)):
                yield match.entry_id, heading
        size *= 2


def _visible(viewer: Viewer, ids: dict[str, list[int]]) -> dict[tuple[str, int], Heading]:
    # A comment is visible only if its parent is, which is checked with the others of its kind.
    comments = []
    if ids["comment"]:
        for pk, post, reading, name in rows_by_id(_comments, viewer, ids["comment"]):
            kind, parent_id = ("post", post) if post else ("reading", reading)
            comments.append((pk, name, (kind, parent_id)))
            ids[kind].append(parent_id)

    headings = {}
    if ids["post"]:
        for columns in rows_by_id(_posts, viewer, ids["post"]):
            headings["post", columns[0]] = post_heading(viewer.group, *columns)
    if ids["reading"]:
        for row in Reading.objects.visible_to(viewer).filter(pk__in=ids["reading"]).with_papers():
            headings["reading", row.pk] = Heading("reading", str(row), row.get_absolute_url())
    if ids["paper"]:
        for paper in Paper.objects.visible_to(viewer).filter(pk__in=ids["paper"]):
            headings["paper", paper.pk] = Heading("paper", str(paper), paper.get_absolute_url())
    unseen = [key[1] for *_, key in comments if key[0] == "post" and key not in headings]
    deleted = deleted_with_comments(viewer).in_bulk(unseen) if unseen else {}
    for pk, name, (kind, parent_id) in comments:
        if parent := headings.get((kind, parent_id)):
            title, page = gettext("Comment on “%(title)s”") % {"title": parent.title}, parent.url
        elif kind == "post" and parent_id in deleted:
            title = gettext("Comment on a deleted post")
            page = deleted[parent_id].get_absolute_url()
        else:
            continue
        headings["comment", pk] = Heading("comment", title, comment_url(page, pk), name)
    return headings


def _posts(viewer: Viewer) -> QuerySet[Post, Any]:
    return Post.objects.visible_to(viewer).values_list(*POST_COLUMNS)


def _comments(viewer: Viewer) -> QuerySet[Comment, Any]:
    comments = Comment.objects.under_visible_parents(viewer)
    return comments.values_list("pk", "post", "reading", "author__name")
