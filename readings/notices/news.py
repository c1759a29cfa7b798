"""Whether a queued notice is still true when its turn comes to be sent."""

from readinggroup.groups.models import Group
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
