"""Which reading is "this week": the next meeting, until its day ends; or else the last."""

from datetime import datetime

from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer

from .dates import start_of_today
from .models import Reading, ReadingQuerySet


def this_week(viewer: Viewer) -> Reading | None:
    found = _first_from(viewer, start_of_today(viewer.group)) or _last(viewer)
    return found[0] if found else None


@prepared
def _first_from(viewer: Viewer, start: datetime) -> ReadingQuerySet:
    return _meetings(viewer).filter(meets_at__gte=start)[:1]


@prepared
def _last(viewer: Viewer) -> ReadingQuerySet:
    return _meetings(viewer).announced().reverse()[:1]


def _meetings(viewer: Viewer) -> ReadingQuerySet:
    meetings = Reading.objects.visible_to(viewer).held()
    return meetings.select_related("leader").order_by("meets_at", "pk")
