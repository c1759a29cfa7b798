"""What mail and chat share: whether a queued notice is still true, and a line on a meeting."""

from django.utils.translation import gettext as _

from readinggroup.groups.models import Group
from readinggroup.times import day
from readings.models import Reading, ReadingQuerySet


def coming(group: Group) -> ReadingQuerySet:
    return Reading.objects.in_group(group).coming().select_related("leader").with_papers()


def announced(group: Group, reading_id: int) -> Reading | None:
    return coming(group).announced().filter(pk=reading_id, announcement_owed=False).first()


def changed(group: Group, reading_id: int, notice: int) -> Reading | None:
    """A later notice says all that this one would, so only the last goes."""
    return coming(group).held().filter(pk=reading_id, notices=notice).first()


def cancelled(group: Group, reading_id: int, notice: int) -> Reading | None:
    status = Reading.Status.CANCELLED
    return coming(group).filter(pk=reading_id, notices=notice, status=status).first()


def of_swap(readings: list[Reading]) -> str:
    return " ".join([_("Two dates have been swapped."), *map(_who_leads, readings)])


def _who_leads(reading: Reading) -> str:
    text = (
        _("%(day)s: %(title)s, led by %(leader)s.") if reading.leader else _("%(day)s: %(title)s.")
    )
    return text % {"day": day(reading.meets_at), "title": reading, "leader": reading.leader}
