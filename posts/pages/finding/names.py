"""People and tags. They are not in the index, but each has a page that lists its posts."""

from functools import lru_cache

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from posts.models import Comment, Post, Tag
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.search.words import spellings, terms

MOST_OFFERED = 10


def people(viewer: Viewer) -> QuerySet[Member]:
    """For outsiders, only those whose name they can already see on a post or comment."""
    if viewer.member:
        return viewer.group.members.exclude(removed_at__gt=timezone.now())
    wrote = Exists(Post.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    commented = Exists(Comment.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    return viewer.group.members.filter(wrote | commented)


def people_called(viewer: Viewer, text: str) -> list[Member]:
    ids = _named(people(viewer), text)[:MOST_OFFERED]
    return list(viewer.group.members.filter(pk__in=ids).order_by("name"))


def tags_called(viewer: Viewer, text: str) -> list[Tag]:
    tags = viewer.group.tags.all()
    in_use = Exists(Post.objects.visible_to(viewer).filter(tags=OuterRef("pk")))
    ids = _named(tags, text)
    # Cut only now, so that hidden tags take no places.
    seen = tags.filter(in_use, pk__in=ids).in_bulk()
    return [seen[pk] for pk in ids if pk in seen][:MOST_OFFERED]


def _named(rows: QuerySet[Member] | QuerySet[Tag], text: str) -> list[int]:
    """Those with all the words. The last may be unfinished, but whole names come first."""
    if not (wanted := terms(text)):
        return []
    needed, last, start = set(wanted), {wanted[-1]}, spellings(text)[-1]
    whole, begun = [], []
    for pk, name in rows.order_by("pk").values_list("pk", "name"):
        its_terms, its_spellings = _words_in(name)
        if not (missing := needed - its_terms):
            whole.append(pk)
        elif missing == last and f" {start}" in its_spellings:
            begun.append(pk)
    return whole + begun


@lru_cache(maxsize=2000)
def _words_in(name: str) -> tuple[frozenset[str], str]:
    return frozenset(terms(name)), f" {' '.join(spellings(name))}"
