"""Erases a hidden group in small transactions, so that the site's other groups never wait."""

import secrets
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import FileField, QuerySet
from django.utils import timezone

from posts.models import Attachment, Comment, Post
from posts.summary.models import Part
from readinggroup.groups.models import Group, Privacy
from readinggroup.outbox.models import Message
from readinggroup.search.models import Entry
from readings.models import Claim, Reading
from readings.papers.models import Paper
from readings.suggestions.models import Suggestion

from ..models import BlogImport
from .models import Export
from .tables import in_batches

# How long a process may be silent before a worker takes it for dead.
LEASE = timedelta(minutes=30)
# Each comes before those that it refers to. What is left goes with the group's own row.
IN_ORDER = (Export, BlogImport, Attachment, Part, Comment, Post, Claim, Suggestion, Reading, Paper)


def hidden() -> dict[str, Any]:
    """The settings of a group that no visitor finds and no sweep serves."""
    slug = f"hidden-{secrets.token_hex(16)}"
    return {"slug": slug, "privacy": Privacy.PRIVATE, "archived_at": timezone.now()}


def erase(group: Group) -> None:
    """If it is cut short, it can be run again."""
    erase_rows(Entry.objects.filter(group_id=group.pk))
    for model in IN_ORDER:
        erase_rows(model._default_manager.filter(group=group))
    for members in in_batches(group.members.only("pk", "group")):
        Message.objects.filter(arguments__member_id__in=[each.pk for each in members]).delete()
    Message.objects.filter(arguments__group_id=group.pk).delete()
    Group.objects.filter(pk=group.pk).delete()


def erase_rows(rows: QuerySet[Any]) -> None:
    """With their files, which go first: a file that outlived its row would never be found."""
    files = [field.name for field in rows.model._meta.fields if isinstance(field, FileField)]
    for batch in in_batches(rows):
        for row in batch:
            for name in files:
                getattr(row, name).delete(save=False)
        with transaction.atomic():
            rows.model.objects.filter(pk__in=[row.pk for row in batch]).delete()
