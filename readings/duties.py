"""What a reading asks of a member, and by when. `posts.standing` says how they stand with it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.prepared import prepared

from .dates import has_passed
from .models import Absence, Completion, Extension, Reading, SettledDuty

Ids = tuple[int, ...]

# Whoever comes to owe a step with less time than this left is not expected to do it.
LEAST_NOTICE = timedelta(hours=1)


class Duty(NamedTuple):
    due: datetime
    is_expected: bool
    # Kept apart, so that an admin who undoes an excuse leaves the member's own word.
    is_excused_by_self: bool
    is_excused_by_admin: bool

    @property
    def is_excused(self) -> bool:
        return self.is_excused_by_self or self.is_excused_by_admin

    @property
    def is_owed(self) -> bool:
        return self.is_expected and not self.is_excused


class Duties:
    """The duties of these members in these readings, as they stand at this moment."""

    def __init__(self, readings: Iterable[Reading], members: Iterable[Member]) -> None:
        self.readings, self.members, self.now = list(readings), list(members), timezone.now()
        self._ids = tuple(row.pk for row in self.readings), tuple(row.pk for row in self.members)
        self._extended = {
            (each.reading_id, each.member_id, each.step): each.due
            for each in _extensions(*self._ids)
        }
        self._settled = {
            (reading, member, step): Duty(*terms)
            for reading, member, step, *terms in _settled(*self._ids)
        }
        self._absences = defaultdict(list)
        for absence in _absences(self._ids[1]):
            self._absences[absence.member_id].append(absence)

    def of(self, reading: Reading, member: Member, step: Step) -> Duty:
        duty = self.if_held(reading, member, step)
        return duty if reading.is_announced else duty._replace(is_expected=False)

    def if_held(self, reading: Reading, member: Member, step: Step) -> Duty:
        """As `of`, for a reading that may be only planned, or cancelled."""
        key, due = (reading.pk, member.pk, step), self._due(reading, member, step)
        # The leader writes the summary instead.
        is_set = reading.mode(step) == Mode.EXPECTED and member.pk != reading.leader_id
        settled = self._settled.get(key)
        if settled and due <= settled.due:
            return settled._replace(is_expected=is_set and settled.is_expected)
        # Whoever owed a step once still does when its deadline is put off.
        was_asked = bool(settled and settled.is_expected) or self._has_notice(
            reading, member, step, due
        )
        ends = member.takes_part_until, reading.group.archived_at
        is_expected = is_set and was_asked and all(end is None or due < end for end in ends)
        are_own = [absence.is_own for absence in self._absences_from(reading, member)]
        return Duty(due, is_expected, any(are_own), not all(are_own))

    def settled(self, reading: Reading, member: Member, step: Step) -> Duty | None:
        """The terms on record, unless the deadline has been put off since."""
        terms = self._settled.get((reading.pk, member.pk, step))
        return terms if terms and self._due(reading, member, step) <= terms.due else None

    def done_at(self, reading: Reading, member: Member, step: Step) -> datetime | None:
        return self._done.get((reading.pk, member.pk, step))

    def is_absent(self, reading: Reading, member: Member) -> bool:
        return bool(self._absences_from(reading, member))

    def _absences_from(self, reading: Reading, member: Member) -> list[Absence]:
        return [each for each in self._absences.get(member.pk, ()) if each.covers(reading)]

    @cached_property
    def _done(self) -> dict[tuple[int, int, str], datetime]:
        return {
            (reading, member, step): at for reading, member, step, at in _completions(*self._ids)
        }

    def _due(self, reading: Reading, member: Member, step: Step) -> datetime:
        usual = reading.due(step)
        return max(usual, self._extended.get((reading.pk, member.pk, step), usual))

    def _has_notice(self, reading: Reading, member: Member, step: Step, due: datetime) -> bool:
        """Whether the step reached the member in time for them to do it."""
        # An announcement that has not gone out has reached only those who did the work anyway.
        has_heard = reading.was_told or (
            reading.is_announced and self.done_at(reading, member, step)
        )
        told_at, since = reading.announced_at if has_heard else self.now, member.takes_part_from
        if since is None or told_at is None or told_at >= due or since >= reading.meets_at:
            return False
        return since <= told_at or since + LEAST_NOTICE <= due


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
    """Whether members were asked for work, and the meeting and every deadline are past."""
    told_at = reading.announced_at if reading.was_told else None
    is_past = not reading.is_coming and reading.is_past_its_deadlines
    if not (told_at and is_past and reading.expected_steps):
        return False
    settled = list(reading.settled_duties.filter(is_expected=True).values_list("due", flat=True))
    extended = reading.extensions.values_list("due", flat=True)
    # Not so if a mistyped year has put all of it before the announcement.
    was_asked = bool(settled) or any(told_at < reading.due(step) for step in reading.steps)
    return was_asked and all(map(has_passed, [*settled, *extended]))


@prepared
def _completions(reading_ids: Ids, member_ids: Ids) -> QuerySet[Completion, Any]:
    completions = Completion.objects.filter(reading__in=reading_ids, member__in=member_ids)
    return completions.values_list("reading", "member", "step", "done_at")


@prepared
def _extensions(reading_ids: Ids, member_ids: Ids) -> QuerySet[Extension]:
    return Extension.objects.filter(reading__in=reading_ids, member__in=member_ids)


@prepared
def _settled(reading_ids: Ids, member_ids: Ids) -> QuerySet[SettledDuty, Any]:
    settled = SettledDuty.objects.filter(reading__in=reading_ids, member__in=member_ids)
    return settled.values_list("reading", "member", "step", *Duty._fields)


@prepared
def _absences(member_ids: Ids) -> QuerySet[Absence]:
    return Absence.objects.filter(member__in=member_ids)
