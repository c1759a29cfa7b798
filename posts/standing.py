"""Who owes what. Pages, reminders and reports all take "late" and "missing" from here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from readinggroup.groups.models import Member, Step
from readings import dates
from readings.duties import Duties
from readings.models import Reading

LATE_REFLECTIONS_OFFERED = timedelta(days=3)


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
    due: datetime
    is_expected: bool
    is_excused: bool
    done_at: datetime | None
    is_absent: bool
    as_of: datetime

    @property
    def state(self) -> State:
        if not self.is_expected:
            return State.NOT_OWED
        if self.done_at and self.done_at < self.late_from:
            return State.ON_TIME
        if self.is_excused:
            return State.EXCUSED
        if self.done_at:
            return State.LATE
        return State.OPEN if self.as_of < self.late_from else State.MISSING

    @property
    def late_from(self) -> datetime:
        return dates.late_from(self.due)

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
    duties = Duties(readings, members)
    by_group = defaultdict(list)
    for member in members:
        by_group[member.group_id].append(member)

    for reading in readings:
        steps = reading.steps
        for member in by_group[reading.group_id]:
            is_absent = duties.is_absent(reading, member)
            for step in steps:
                duty = duties.of(reading, member, step)
                done_at = duties.done_at(reading, member, step)
                terms = duty.due, duty.is_expected, duty.is_excused
                yield Standing(reading, member, step, *terms, done_at, is_absent, duties.now)
