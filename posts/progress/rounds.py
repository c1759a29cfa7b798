"""Finding the rounds of reminders whose time has come, across all groups, by index."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from posts.models import Kind, Post
from readinggroup.groups.models import Group, Mode, Step
from readings.models import Extension, Reading

from .models import Occasion, Round

NO_LEADER_NOTICE = timedelta(days=11)
NO_PAPER_NOTICE = timedelta(days=8)
NO_SUMMARY_NOTICE = timedelta(hours=3)
MEETING_NOTICE = timedelta(hours=6)
MEETING_NOTICE_WITHOUT_SUMMARY = timedelta(hours=1)

PLANNED = Q(status=Reading.Status.PLANNED, group__archived_at=None)
# Nobody is reminded of a reading that they have not been told about.
ANNOUNCED = Q(status=Reading.Status.ANNOUNCED, announcement_owed=False, group__archived_at=None)
NO_LEADER = (PLANNED | ANNOUNCED) & Q(needs_leader=True, leader=None)
NO_PAPER = PLANNED & Q(format=Reading.Format.PAPER, title="", focus=None, leader__isnull=False)
NO_SUMMARY = (
    ANNOUNCED
    & Q(leader__isnull=False)
    & ~Q(commentary_mode=Mode.OFF)
    & ~Q(Exists(Post.objects.published().filter(reading=OuterRef("pk"), kind=Kind.SUMMARY)))
)


def meets_within(notice: timedelta) -> Q:
    now = timezone.now()
    return Q(meets_at__range=(now, now + notice))


def due_rounds() -> list[Round]:
    """The rounds to queue now, unsaved."""
    return [*_before_deadlines(timezone.now()), *_before_meetings()]


def _before_deadlines(now: datetime) -> Iterator[Round]:
    # Groups use few different notices, and a window of fixed length needs no arithmetic in SQL.
    notices = set(Group.objects.values_list("reminder_hours", flat=True).distinct())

    def in_window(deadline: str, group: str) -> Q:
        soon = Q(pk__in=[])
        for hours in notices:
            end = now + timedelta(hours=hours)
            soon |= Q(**{f"{group}__reminder_hours": hours, f"{deadline}__lte": end})
        widest = (now, now + timedelta(hours=max(notices, default=0)))
        return Q(**{f"{deadline}__range": widest}) & soon

    for step in Step:
        readings = Reading.objects.filter(ANNOUNCED, **{f"{step}_mode": Mode.EXPECTED})
        if step == Step.REFLECTION:
            readings = readings.filter(meets_at__lte=now)
        deadline = f"{step}_due"
        yield from _new(readings.filter(in_window(deadline, "group")), step, moment=deadline)
        extensions = Extension.objects.filter(
            in_window("due", "reading__group"),
            Exists(readings.filter(pk=OuterRef("reading"))),
            step=step,
        )
        of_reading = {"reading_id": "reading_id", "duties_version": "reading__duties_version"}
        yield from _new(extensions, step, moment="due", **of_reading)


def _before_meetings() -> Iterator[Round]:
    def within(notice: timedelta, condition: Q) -> QuerySet[Reading]:
        return Reading.objects.filter(condition, meets_within(notice))

    leader = {"leader_id": "leader_id"}
    ready = ANNOUNCED & (~NO_SUMMARY | meets_within(MEETING_NOTICE_WITHOUT_SUMMARY))
    yield from _new(within(NO_LEADER_NOTICE, NO_LEADER), Occasion.NO_LEADER)
    yield from _new(within(NO_PAPER_NOTICE, NO_PAPER), Occasion.NO_PAPER, **leader)
    yield from _new(within(NO_SUMMARY_NOTICE, NO_SUMMARY), Occasion.NO_SUMMARY, **leader)
    yield from _new(within(MEETING_NOTICE, ready), Occasion.MEETING_DAY)


def _new(rows: QuerySet[Any], occasion: str, **fields: str) -> Iterator[Round]:
    """A round for each row that has had none. `fields` maps a round's fields to the rows'."""
    fields = {"reading_id": "pk", "moment": "meets_at", "duties_version": "duties_version"} | fields
    same = {ours: OuterRef(theirs) for ours, theirs in fields.items()}
    had_one = Exists(Round.objects.filter(occasion=occasion, **same))
    for values in rows.filter(~had_one).values_list(*fields.values()):
        yield Round(occasion=occasion, **dict(zip(fields, values, strict=True)))
