"""Renders again what an older renderer made, and what could not be formatted in time."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from readinggroup import markup
from readinggroup.groups.content import Content, content_models

from ..models import FailedRendering
from ..rewriting import save_unless_edited

RENDERING_SECONDS = 120
# A busy machine recovers within these. A text that fails after the last is left plain.
WAITS = [timedelta(minutes=10), timedelta(hours=1), timedelta(hours=6), timedelta(hours=18)]
FAILURES_KEPT = timedelta(days=7)


def render_again() -> None:
    """Newest first. The next run takes up the rest."""
    deadline, now = time.monotonic() + RENDERING_SECONDS, timezone.now()
    # Their texts have been edited or deleted since.
    FailedRendering.objects.filter(next_try_at__lt=now - FAILURES_KEPT).delete()
    for model in content_models():
        resting = FailedRendering.objects.filter(model=model._meta.label_lower, next_try_at__gt=now)
        outdated = model._default_manager.filter(renderer_version__lt=markup.RENDERER_VERSION)
        due = outdated.exclude(pk__in=resting.values("row_id"))
        while rows := list(due.order_by("-renderer_version", "-pk")[:100]):
            for row in rows:
                if time.monotonic() > deadline:
                    return
                _render(row)


def _render(row: Content) -> None:
    former_html, name = row.html, {"model": row._meta.label_lower, "row_id": row.pk}
    row.set_text(row.text)
    failure = FailedRendering.objects.filter(**name).first()
    tries = failure.tries if failure else 0
    if markup.is_plain(row.html) and tries < len(WAITS):
        later = {"tries": tries + 1, "next_try_at": timezone.now() + WAITS[tries]}
        FailedRendering.objects.update_or_create(defaults=later, **name)
        return
    row.renderer_version = markup.RENDERER_VERSION
    with transaction.atomic():
        if row.html == former_html:
            unedited = type(row)._default_manager.filter(pk=row.pk, text=row.text)
            unedited.update(renderer_version=row.renderer_version)
        else:
            save_unless_edited(row, text=row.text)
        if failure:
            failure.delete()
