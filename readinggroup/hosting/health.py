"""Whether the work that nobody watches is still being done."""

from datetime import datetime, timedelta

from django.core.cache import cache
from django.utils import timezone

from readinggroup.outbox.models import Message

from .models import Pulse

STOPPED_AFTER = timedelta(seconds=60)
REMEMBERED_SECONDS = 15


def record_start() -> None:
    """A site that has just started has not yet had the time to sweep."""
    Pulse.objects.update_or_create(pk=Pulse.ID, defaults={"started_at": timezone.now()})


def record_sweep() -> None:
    Pulse.objects.update_or_create(pk=Pulse.ID, defaults={"swept_at": timezone.now()})


def last_sweep() -> datetime | None:
    return Pulse.objects.values_list("swept_at", flat=True).first()


def sweeps_have_stopped() -> bool:
    times = Pulse.objects.values_list("started_at", "swept_at").first()
    return times is not None and timezone.now() - max(filter(None, times)) > STOPPED_AFTER


def mail_has_stopped() -> bool:
    return Message.objects.stuck().exists()


def stoppages() -> dict[str, bool]:
    return {"sweeps": sweeps_have_stopped(), "mail": mail_has_stopped()}


def recent_stoppages() -> dict[str, bool]:
    """For the banner, which must add no query to most pages."""
    return cache.get_or_set("stoppages", stoppages, REMEMBERED_SECONDS) or {}
