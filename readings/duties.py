"""What a reading asks of a member, and by when. `posts.standing` adds what they have done."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.prepared import prepared

from .dates import has_passed
from .models import Absence, Extension, Reading, SettledDuty

Ids = tuple[int, ...]

# Whoever comes to owe a step with less time than this left is not expected to do it.
LEAST_NOTICE = timedelta(hours=1)


class Duty(NamedTuple):
    due: datetime
    is_expected: bool
    is_excused: bool

    @property
    def is_owed(self) -> bool:
        return self.is_expected and not self.is_excused


class Duties:
    """The duties of these members in these readings, as they stand at this moment."""

    def __init__(self, readings: Iterable[Reading], members: Iterable[Member]) -> None:
        self.readings, self.members, self.now = list(readings), list(members), timezone.now()
        self.ids = tuple(row.pk for row in self.readings), tuple(row.pk for row in self.members)
        self._extended = {
            (each.reading_id, each.member_id, each.step): each.due
            for each in _extensions(*self.ids)
        }
        self._settled = {
            (each.reading_id, each.member_id, each.step): each for each in _settled(*self.ids)
        }
        self._absences = defaultdict(list)
        for absence in _absences(self.ids[1]):
            self._absences[absence.member_id].append(absence)

    def of(self, reading: Reading, member: Member, step: Step) -> Duty:
        duty = self.if_held(reading, member, step)
        return duty if reading.is_announced else duty._replace(is_expected=False)

    def if_held(self, reading: Reading, member: Member, step: Step) -> Duty:
        """As `of`, for a reading that may be only planned, or cancelled."""
        key, due = (reading.pk, member.pk, step), reading.due(step)
        due = max(due, self._extended.get(key, due))
        # The leader writes the summary instead.
        is_set = reading.mode(step) == Mode.EXPECTED and member.pk != reading.leader_id
        if settled := self._settled.get(key):
            return Duty(max(due, settled.due), is_set and settled.is_expected, settled.is_excused)
        is_expected = is_set and self._is_in_time(reading, member, due)
        return Duty(due, is_expected, self.is_absent(reading, member))

    def is_absent(self, reading: Reading, member: Member) -> bool:
        return any(absence.covers(reading) for absence in self._absences.get(member.pk, ()))

    def _is_in_time(self, reading: Reading, member: Member, due: datetime) -> bool:
        """Whether the step reached the member in time, and stayed theirs until it was due."""
        told_at = reading.announced_at if reading.was_told else self.now
        since, ends = member.takes_part_from, (member.takes_part_until, reading.group.archived_at)
        if since is None or told_at is None or told_at >= due or since >= reading.meets_at:
            return False
        has_notice = since <= told_at or since + LEAST_NOTICE <= due
        return has_notice and all(end is None or due < end for end in ends)


def own_deadlines(
    member: Member, readings: Sequence[Reading]
) -> dict[Reading, dict[Step, datetime]]:
    """For each reading, when the steps expected of this member are due, done or not."""
    duties = Duties(readings, [member])
    return {
        reading: {
            step: duty.due
            for step in reading.expected_steps
            if (duty := duties.if_held(reading, member, step)).is_owed
        }
        for reading in readings
    }


def is_finished(reading: Reading) -> bool:
    """Whether members were asked for work, and the last deadline has passed."""
    return (
        reading.was_told
        and bool(reading.expected_steps)
        and reading.is_past_its_deadlines
        and all(map(has_passed, reading.extensions.values_list("due", flat=True)))
    )


@prepared
def _extensions(reading_ids: Ids, member_ids: Ids) -> QuerySet[Extension]:
    return Extension.objects.filter(reading__in=reading_ids, member__in=member_ids)


@prepared
def _settled(reading_ids: Ids, member_ids: Ids) -> QuerySet[SettledDuty]:
    return SettledDuty.objects.filter(reading__in=reading_ids, member__in=member_ids)


@prepared
def _absences(member_ids: Ids) -> QuerySet[Absence]:
    return Absence.objects.filter(member__in=member_ids)
