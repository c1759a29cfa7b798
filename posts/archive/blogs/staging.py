"""Makes an import all or nothing without one long transaction, which would stop the whole site.

Rows are saved in small batches, marked as deleted on a day that never comes. One last transaction
clears the marks. After a failure the marked rows are discarded, and nobody has seen them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from posts.models import Comment, Post, Tag
from readinggroup.groups.models import Group
from readinggroup.search import index

from ..models import BlogImport

STAGED = datetime(3000, 1, 1, tzinfo=UTC)
LEASE = timedelta(minutes=2)
DISCARD_BATCH = 300

Row = TypeVar("Row", Post, Comment)


class OvertakenError(Exception):
    """A later run has taken over the group's staged rows, and this one must not touch them."""


def record(run: BlogImport, **changes: object) -> None:
    """Change the run and renew its lease, if it is still the group's current one."""
    current = BlogImport.objects.filter(
        pk=run.pk, status=BlogImport.Status.RUNNING, attempt=run.attempt
    )
    if not current.update(**{"due_at": timezone.now() + LEASE} | changes):
        raise OvertakenError


@contextmanager
def step(run: BlogImport, **changes: object) -> Iterator[None]:
    """A transaction during which no other run can take over."""
    with transaction.atomic():
        record(run, **changes)
        yield


def reveal(group: Group) -> None:
    Post.objects.filter(group=group, deleted_at=STAGED).update(deleted_at=None)
    Comment.objects.filter(group=group, deleted_at=STAGED).update(deleted_at=None)
    # Those who only left a comment were the blog's readers, and would crowd the roster.
    wrote = Exists(Post.objects.filter(author=OuterRef("pk")))
    group.members.filter(wrote, removed_at=STAGED).update(removed_at=None)
    group.members.filter(removed_at=STAGED).update(removed_at=timezone.now())


def discard(run: BlogImport) -> None:
    for kind, model in (("comment", Comment), ("post", Post)):
        staged = model.objects.filter(group=run.group, deleted_at=STAGED).order_by("-pk")
        while ids := list(staged.values_list("pk", flat=True)[:DISCARD_BATCH]):
            with step(run):
                index.remove(kind, *ids)
                model.objects.filter(pk__in=ids).delete()
    with step(run):
        run.group.members.filter(removed_at=STAGED).delete()
        Tag.objects.filter(group=run.group, posts=None).delete()
