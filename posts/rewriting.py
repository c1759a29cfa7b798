"""Storing a change that the site makes to a text, and not its author."""

from typing import Any

from django.db import transaction
from django.db.models import F

from readinggroup.groups.content import Content
from readinggroup.search import index
from readings.models import Reading

from .models.writing import Writing


@transaction.atomic
def save_unless_edited(row: Any, **before: object) -> None:
    """Store the fields that `before` names, and the row's HTML. An edit made meanwhile wins."""
    rendering = ["html", "renderer_version"] if isinstance(row, Content) else []
    after = {name: getattr(row, name) for name in [*before, *rendering]}
    if isinstance(row, Writing):
        after["version"] = F("version") + 1
    if isinstance(row, Reading):
        after["sequence"] = F("sequence") + 1  # Or calendars keep what they have.
    rows = type(row)._default_manager.filter(pk=row.pk)
    if not rows.filter(**before).update(**after):
        return
    stored = rows.get()
    if (isinstance(stored, Writing) and stored.is_searchable) or (
        isinstance(stored, Reading) and stored.has_subject
    ):
        index.put(stored.search_document())
