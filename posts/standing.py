"""Who owes what. Pages, reminders and reports all take "late" and "missing" from here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from posts.models import Kind, Post
from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.prepared import prepared
from readings.duties import Allowances, Ids, is_asked_of
from readings.models import Claim, Reading

LATE_REFLECTIONS_OFFERED = timedelta(days=3)

# A time for each reading's id, member's id and step.
Times = dict[tuple[int, int, str], datetime]


class State(models.TextChoices):
    OPEN = "open", _("Still to come")
    ON_TIME = "on_time", _("On time")
    LATE = "late", _("Late")
    MISSING = "missing", _("Missing")
    EXCUSED = "excused", _("Excused")
    NOT_OWED = "not_owed", _("Not expected")


class Standing(NamedTuple):
    """Where one member stands with one step of one reading."""

    reading: Reading
    member: Member
    step: Step
    mode: Mode
    due: datetime
    done_at: datetime | None
    is_absent: bool
    as_of: datetime

    @property
    def is_expected(self) -> bool:
        is_set = self.mode == Mode.EXPECTED and self.reading.is_announced
        return is_set and is_asked_of(self.member, self.reading, self.due)

    @property
    def state(self) -> State:
        if not self.is_expected:
            return State.NOT_OWED
        if self.done_at and self.done_at < self.late_from:
            return State.ON_TIME
        if self.is_absent:
            return State.EXCUSED
        if self.done_at:
            return State.LATE
        return State.OPEN if self.as_of < self.late_from else State.MISSING

    @property
    def late_from(self) -> datetime:
        """Deadlines are shown to the minute, so 23:59 lasts until midnight."""
        return self.due.replace(second=0, microsecond=0) + timedelta(minutes=1)

    @property
    def is_owed(self) -> bool:
        return self.state in (State.OPEN, State.MISSING)

    @property
    def is_overdue(self) -> bool:
        return self.state == State.MISSING

    @property
    def is_behind(self) -> bool:
        """Overdue, but not so long that a nudge would be pointless."""
        return self.is_overdue and self.is_worth_doing

    @property
    def opens_at(self) -> datetime | None:
        return self.reading.meets_at if self.step == Step.REFLECTION else None

    @property
    def closes_at(self) -> datetime:
        """When the step is no longer put forward. Later work is accepted all the same."""
        if self.step == Step.REFLECTION and self.is_expected:
            return self.due + LATE_REFLECTIONS_OFFERED
        if self.step == Step.CLAIM:
            return max(self.late_from, self.reading.meets_at)
        return max(self.late_from, self.reading.day_ends_at)

    @property
    def is_worth_doing(self) -> bool:
        if self.done_at or self.is_absent:
            return False
        return (self.opens_at or self.as_of) <= self.as_of < self.closes_at


def standings(readings: Iterable[Reading], members: Iterable[Member]) -> list[Standing]:
    """Each member's standing in their group's readings, by reading, member and step."""
    return list(each_standing(readings, members))


def each_standing(readings: Iterable[Reading], members: Iterable[Member]) -> Iterator[Standing]:
    """As `standings`, for more than would fit in memory."""
    readings, members = [reading for reading in readings if reading.steps], list(members)
    if not readings or not members:
        return
    reading_ids, member_ids = (tuple(row.pk for row in rows) for rows in (readings, members))
    done = _done(reading_ids, member_ids)
    allowances = Allowances(reading_ids, member_ids)
    by_group = defaultdict(list)
    for member in members:
        by_group[member.group_id].append(member)

    now = timezone.now()
    for reading in readings:
        modes = {step: reading.mode(step) for step in reading.steps}
        for member in by_group[reading.group_id]:
            is_absent = allowances.is_absent(reading, member)
            for step, mode in modes.items():
                due = allowances.due(reading, member, step)
                done_at = done.get((reading.pk, member.pk, step))
                yield Standing(reading, member, step, mode, due, done_at, is_absent, now)


def _done(reading_ids: Ids, member_ids: Ids) -> Times:
    """When each step was first done. A commentary also settles the claim."""
    done: Times = {}
    for at, reading_id, member_id, step in sorted(_deeds(reading_ids, member_ids)):
        done.setdefault((reading_id, member_id, step), at)
        if step == Kind.COMMENTARY:
            done.setdefault((reading_id, member_id, Step.CLAIM), at)
    return done


@prepared
def _deeds(reading_ids: Ids, member_ids: Ids) -> models.QuerySet[Claim, Any]:
    claims = Claim.objects.filter(reading__in=reading_ids, member__in=member_ids)
    posts = Post.objects.published().filter(reading__in=reading_ids, author__in=member_ids)
    claimed = claims.values_list("created_at", "reading", "member", models.Value(Step.CLAIM.value))
    return claimed.union(posts.values_list("published_at", "reading", "author", "kind"), all=True)
