import logging

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from .actions.ledger import changing_schedule
from .models import FocusPaper, Reading
from .notices.actions import send_announcement

logger = logging.getLogger(__name__)


@shared_task
def announce_due() -> None:
    """Announce planned readings whose turn has come, and those that waited for a title."""
    now = timezone.now()
    untitled = FocusPaper.objects.filter(paper__title="").values("reading")
    has_its_turn = Q(status=Reading.Status.PLANNED, announce_at__lte=now)
    has_its_title = Q(status=Reading.Status.ANNOUNCED, announcement_owed=True) & ~Q(pk__in=untitled)
    for is_due in (has_its_turn, has_its_title):
        due = Reading.objects.filter(is_due, meets_at__gt=now, group__archived_at=None)
        for reading in due.select_related("group"):
            try:
                with changing_schedule(reading.group):
                    # Another worker, or the leader, may have got there first.
                    if still_due := due.in_group(reading.group).filter(pk=reading.pk).first():
                        _announce(still_due)
            except Exception:
                logger.exception("Could not announce reading %s", reading.pk)


def _announce(reading: Reading) -> None:
    reading.status = Reading.Status.ANNOUNCED
    reading.announced_at = reading.announced_at or timezone.now()
    reading.sequence += 1
    reading.save()
    send_announcement(reading)
