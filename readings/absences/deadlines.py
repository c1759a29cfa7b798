from collections.abc import Sequence
from datetime import datetime

from readinggroup.groups.models import Member, Step
from readings.models import Reading


def own_deadlines(
    member: Member, readings: Sequence[Reading]
) -> dict[Reading, dict[Step, datetime]]:
    """For each reading, when the steps expected of this member are due, done or not."""
    deadlines: dict[Reading, dict[Step, datetime]] = {reading: {} for reading in readings}
    if not member.takes_part or not any(reading.expected_steps for reading in readings):
        return deadlines
    absences = list(member.absences.all())
    extended = {(each.reading_id, each.step): each.due for each in member.extensions.all()}
    for reading in readings:
        if reading.leader_id == member.pk or any(each.covers(reading) for each in absences):
            continue
        for step in reading.expected_steps:
            due = reading.due(step)
            deadlines[reading][step] = max(due, extended.get((reading.pk, step), due))
    return deadlines
