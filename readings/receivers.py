"""Groups know nothing of readings, so their changes reach the record by signal."""

from collections.abc import Sequence
from copy import copy

from django.dispatch import receiver
from django.utils import timezone

from readinggroup.groups.models import Group, Member
from readinggroup.groups.signals import group_changed, members_started

from .duties import Duties
from .models import Reading
from .record import keep_record, review_reminders


@receiver(members_started)
def keep_earlier_weeks(*, group: Group, before: Sequence[Member], **kwargs: object) -> None:
    readings = Reading.objects.in_group(group).exclude(announced_at=None)
    if returning := [member for member in before if member.takes_part_until]:
        stored = group.members.in_bulk([member.pk for member in returning])
        after = [stored[member.pk] for member in returning]
        keep_record(Duties(readings, returning), Duties(readings, after))
    review_reminders(readings.filter(reflection_due__gt=timezone.now()))


@receiver(group_changed)
def keep_weeks_of_group(*, group: Group, before: Group, **kwargs: object) -> None:
    """Nothing is owed while a group is archived, and its zone says which day a meeting is on."""
    if (group.archived_at, group.time_zone) == (before.archived_at, before.time_zone):
        return
    readings = list(Reading.objects.in_group(group).exclude(announced_at=None))
    old_readings = [copy(reading) for reading in readings]
    for reading in old_readings:
        reading.group = before
    members = list(group.members.exclude(takes_part_from=None))
    keep_record(Duties(old_readings, members), Duties(readings, members))
