"""What a reading asks of a member, and by when. `posts.standing` adds what they have done."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet

from readinggroup.groups.models import Member, Step
from readinggroup.groups.prepared import prepared

from .models import Absence, Extension, Reading

Ids = tuple[int, ...]


class Allowances:
    """These members' absences, and their extensions on these readings."""

    def __init__(self, reading_ids: Ids, member_ids: Ids) -> None:
        self._extended = {
            (each.reading_id, each.member_id, each.step): each.due
            for each in _extensions(reading_ids, member_ids)
        }
        self._absences = defaultdict(list)
        for absence in _absences(member_ids):
            self._absences[absence.member_id].append(absence)

    def is_absent(self, reading: Reading, member: Member) -> bool:
        return any(absence.covers(reading) for absence in self._absences[member.pk])

    def due(self, reading: Reading, member: Member, step: Step) -> datetime:
        usual = reading.due(step)
        return max(usual, self._extended.get((reading.pk, member.pk, step), usual))


def is_asked_of(member: Member, reading: Reading, due: datetime) -> bool:
    """Whether an expected step reached this member in time for them to do it.

    The leader writes the summary instead.
    """
    return (
        (reading.announced_at is None or reading.announced_at < due)
        and member.pk != reading.leader_id
        and member.takes_part_from is not None
        and member.takes_part_from < min(due, reading.meets_at)
        and (member.takes_part_until is None or due < member.takes_part_until)
    )


def own_deadlines(
    member: Member, readings: Sequence[Reading]
) -> dict[Reading, dict[Step, datetime]]:
    """For each reading, when the steps expected of this member are due, done or not."""
    allowances = Allowances(tuple(reading.pk for reading in readings), (member.pk,))
    deadlines: dict[Reading, dict[Step, datetime]] = {reading: {} for reading in readings}
    for reading in readings:
        for step in [] if allowances.is_absent(reading, member) else reading.expected_steps:
            due = allowances.due(reading, member, step)
            if is_asked_of(member, reading, due):
                deadlines[reading][step] = due
    return deadlines


@prepared
def _extensions(reading_ids: Ids, member_ids: Ids) -> QuerySet[Extension]:
    return Extension.objects.filter(reading__in=reading_ids, member__in=member_ids)


@prepared
def _absences(member_ids: Ids) -> QuerySet[Absence]:
    return Absence.objects.filter(member__in=member_ids)
