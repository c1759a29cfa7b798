"""Turns the index's matches into results, keeping only what the viewer may see."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from django.db.models import TextChoices
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from posts.models import Comment, Kind, Post
from readinggroup.groups.viewer import Viewer
from readinggroup.paging import Page
from readinggroup.search import query
from readinggroup.search.models import Entry
from readinggroup.search.snippets import highlight, snippet
from readings.models import Reading
from readings.papers.models import Paper

MAX_QUERY_LENGTH = 1000
PAGE_SIZE = 10
LAST_PAGE = 100
LARGEST_CHECK = 500


class ResultKind(TextChoices):
    POST = "post", _("Post")
    COMMENT = "comment", _("Comment")
    READING = "reading", _("Reading")
    PAPER = "paper", _("Paper")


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
        return (Kind if self.kind in Kind.values else ResultKind)(self.kind).label


@dataclass(frozen=True)
class Hit:
    """A match that the viewer may see, with the row whose page shows it."""

    match: query.Match
    page: Post | Reading | Paper
    commenter: str = ""


def search(
    viewer: Viewer,
    text: str,
    *,
    kind: str = "",
    person: int | None = None,
    year: int | None = None,
    page: int = 1,
) -> Page[Result]:
    """`kind` is a kind of result, or of post."""
    phrases = query.parse(text[:MAX_QUERY_LENGTH])
    post_kind = kind if kind in Kind.values else ""
    matches = query.matches(
        phrases,
        group_id=viewer.group.pk,
        kind=ResultKind.POST if post_kind else kind,
        author_id=person,
        span=_year(year, viewer) if year else None,
    )
    page = min(max(page, 1), LAST_PAGE)
    end = page * PAGE_SIZE
    hits = list(islice(_hits(viewer, matches, end + 1, post_kind), end - PAGE_SIZE, end + 1))
    has_next = len(hits) > PAGE_SIZE and page < LAST_PAGE
    return Page(_results(hits[:PAGE_SIZE], phrases), page, has_next)


def _year(year: int, viewer: Viewer) -> query.Span:
    return datetime(year, 1, 1, tzinfo=viewer.zone), datetime(year + 1, 1, 1, tzinfo=viewer.zone)


def _hits(
    viewer: Viewer, matches: Iterator[query.Match], size: int, post_kind: str
) -> Iterator[Hit]:
    while batch := list(islice(matches, min(size, LARGEST_CHECK))):
        yield from _visible(viewer, batch, post_kind)
        size *= 2


def _visible(viewer: Viewer, matches: list[query.Match], post_kind: str) -> Iterator[Hit]:
    ids: dict[str, list[int]] = {kind: [] for kind in ResultKind.values}
    for match in matches:
        ids[match.kind].append(match.object_id)

    # A comment is visible if its parent is, which is loaded and checked with the other pages.
    parents: dict[int, tuple[str, int, str]] = {}
    if ids["comment"]:
        comments = Comment.objects.under_visible_parents(viewer).filter(pk__in=ids["comment"])
        for pk, post, reading, name in comments.values_list(
            "pk", "post", "reading", "author__name"
        ):
            parents[pk] = ("post", post, name) if post else ("reading", reading, name)
            ids[parents[pk][0]].append(parents[pk][1])

    pages = _pages(viewer, ids, post_kind)
    for match in matches:
        kind, pk, commenter = match.kind, match.object_id, ""
        if kind == "comment" and pk in parents:
            kind, pk, commenter = parents[pk]
        if page := pages.get((kind, pk)):
            yield Hit(match, page, commenter)


def _pages(
    viewer: Viewer, ids: dict[str, list[int]], post_kind: str
) -> dict[tuple[str, int], Post | Reading | Paper]:
    rows: list[Post | Reading | Paper] = []
    if ids["post"]:
        posts = Post.objects.visible_to(viewer).filter(pk__in=ids["post"])
        rows += (
            (posts.filter(kind=post_kind) if post_kind else posts)
            .select_related("author", "paper")
            .only("group", "kind", "title", "author__name", "paper__title", "paper__url")
        )
    if ids["reading"]:
        rows += Reading.objects.visible_to(viewer).filter(pk__in=ids["reading"]).with_papers()
    if ids["paper"]:
        rows += Paper.objects.visible_to(viewer).filter(pk__in=ids["paper"])
    return {(str(row._meta.model_name), row.pk): row for row in rows}


def _results(hits: list[Hit], phrases: list[query.Phrase]) -> list[Result]:
    entries = Entry.objects.filter(pk__in=[hit.match.entry_id for hit in hits])
    texts = {pk: rest for pk, *rest in entries.values_list("pk", "date", "text", "terms")}
    return [
        _result(hit, phrases, *texts[hit.match.entry_id])
        for hit in hits
        if hit.match.entry_id in texts
    ]


def _result(hit: Hit, phrases: list[query.Phrase], date: datetime, text: str, terms: str) -> Result:
    kind, title, url, author = hit.match.kind, str(hit.page), hit.page.get_absolute_url(), ""
    if kind == "comment":
        title = gettext("Comment on “%(title)s”") % {"title": title}
        url, author = f"{url}#comment-{hit.match.object_id}", hit.commenter
    elif isinstance(hit.page, Post):
        kind, author = hit.page.kind, hit.page.author.name
    marked_title = highlight(title, phrases)
    return Result(kind, title, marked_title, url, author, date, snippet(text, terms, phrases))
