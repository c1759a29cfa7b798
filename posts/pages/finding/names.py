"""People and tags. They are not in the index, but each has a page that lists its posts."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from posts.models import Comment, Post, Tag
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readinggroup.search.words import terms

MOST_OFFERED = 10


def people(viewer: Viewer) -> QuerySet[Member]:
    """For outsiders, only those whose name they can already see on a post or comment."""
    if viewer.member:
        return viewer.group.members.exclude(removed_at__gt=timezone.now())
    wrote = Exists(Post.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    commented = Exists(Comment.objects.visible_to(viewer).filter(author=OuterRef("pk")))
    return viewer.group.members.filter(wrote | commented)


def people_called(viewer: Viewer, text: str) -> list[Member]:
    ids = _named(people(viewer), text)
    return list(viewer.group.members.filter(pk__in=ids).order_by("name"))


def tags_called(viewer: Viewer, text: str) -> list[Tag]:
    tags = viewer.group.tags.all()
    in_use = Exists(Post.objects.visible_to(viewer).filter(tags=OuterRef("pk")))
    return list(tags.filter(in_use, pk__in=_named(tags, text)).order_by("name"))


def _named(rows: QuerySet[Member] | QuerySet[Tag], text: str) -> list[int]:
    wanted = set(terms(text))
    if not wanted:
        return []
    names = rows.values_list("pk", "name")
    return [pk for pk, name in names if wanted.issubset(terms(name))][:MOST_OFFERED]
