"""Noticing when a reading's draft summary is ready for its leader."""

import logging
from typing import Any

from django.db import transaction
from django.db.models import F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from posts.models import Kind, Post
from readinggroup.groups.models import Member, Mode
from readinggroup.groups.viewer import Viewer
from readings.models import Absence, Reading

from . import notices
from .models import Readiness
from .week import Week

logger = logging.getLogger(__name__)


def hand_over_drafts() -> None:
    """Hand the leader the draft, once, when the deadline has passed or everyone is in."""
    now = timezone.now()
    commentaries = Post.objects.published().filter(reading=OuterRef("pk"), kind=Kind.COMMENTARY)
    absences = Absence.objects.filter(
        Q(reading=OuterRef("pk")) | Q(reading=None), member__group=OuterRef("group")
    )
    departures = Member.objects.filter(group=OuterRef("group")).exclude(
        removed_at=None, takes_part_until=None
    )
    readings = (
        Reading.objects.announced()
        .filter(meets_at__gt=now, readiness__ready_at=None, group__archived_at=None)
        .exclude(commentary_mode=Mode.OFF)
        .alias(seen=Coalesce("readiness__replies", 0), written=_count(commentaries))
        .annotate(replies=F("written") + _count(absences) + _count(departures))
        .filter(
            Q(commentary_due__lte=now) & (Q(commentary_mode=Mode.EXPECTED) | Q(written__gt=0))
            | Q(commentary_mode=Mode.EXPECTED, written__gt=0) & ~Q(replies=F("seen"))
        )
    )
    for pk, replies in readings.values_list("pk", "replies"):  # type: ignore[misc]
        try:
            _check(Reading.objects.select_related("group").get(pk=pk), replies)
        except Exception:
            logger.exception("The draft summary of reading %d could not be prepared.", pk)


def _check(reading: Reading, replies: int) -> None:
    now = timezone.now()
    is_ready = reading.commentary_due <= now or not Week(reading, Viewer(reading.group)).owing
    progress = {"replies": replies, "ready_at": now} if is_ready else {"replies": replies}
    with transaction.atomic():
        Readiness.objects.update_or_create(reading=reading, defaults=progress)
        if is_ready:
            notices.tell_leader(reading)


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func("pk", function="COUNT", output_field=IntegerField())))
