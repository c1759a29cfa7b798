"""Groups know nothing of readings, so their changes reach the record by signal."""

from collections.abc import Sequence
from copy import copy

from django.db.models import F, Q
from django.dispatch import receiver
from django.utils import timezone

from readinggroup.groups.models import Group, Member, Step
from readinggroup.groups.signals import group_changed, members_merged, members_started

from .actions.ledger import changing_schedule, store
from .dates import has_passed, today
from .duties import Duties
from .models import Reading
from .record import keep_record, keeping_record, review_reminders


@receiver(members_started)
def keep_earlier_weeks(*, group: Group, before: Sequence[Member], **kwargs: object) -> None:
    readings = Reading.objects.in_group(group).exclude(announced_at=None)
    if returning := [member for member in before if member.takes_part_until]:
        stored = group.members.in_bulk([member.pk for member in returning])
        after = [stored[member.pk] for member in returning]
        keep_record(Duties(readings, returning), Duties(readings, after))
    review_reminders(readings.filter(reflection_due__gt=timezone.now()))


@receiver(members_merged)
def hand_over_readings(*, kept: Member, dropped: Member, **kwargs: object) -> None:
    if kept.removed_at:
        return
    with changing_schedule(kept.group):
        for before in Reading.objects.in_group(kept.group).coming().filter(leader=dropped):
            reading = copy(before)
            reading.leader = kept
            store(reading, before)


@receiver(members_merged)
def hand_over_absences(*, kept: Member, dropped: Member, **kwargs: object) -> None:
    """As copies, since the dropped member's past weeks rest on them too."""
    now = timezone.now()
    in_open_week = Q(reading__reflection_due__gt=now) | Q(reading__meets_at__gt=now)
    absences = dropped.absences.filter(in_open_week | Q(last_day__gte=today(kept.group)))
    extensions = dropped.extensions.filter(due__gt=now)
    if not (absences or extensions):
        return
    readings = Reading.objects.in_group(kept.group)
    with keeping_record(readings, kept):
        for each in absences:
            days = {"reading": each.reading, "first_day": each.first_day, "last_day": each.last_day}
            if not kept.absences.filter(**days).exists():
                kept.absences.create(is_own=each.is_own, **days)
        for longer in extensions:
            own, _created = kept.extensions.get_or_create(
                reading=longer.reading, step=longer.step, defaults={"due": longer.due}
            )
            own.due = max(own.due, longer.due)
            own.save()
        # So that their calendar takes up the new deadlines.
        readings.filter(pk__in=extensions.values("reading")).update(sequence=F("sequence") + 1)


@receiver(members_merged)
def list_the_person_once(*, kept: Member, dropped: Member, **kwargs: object) -> None:
    """The dropped member stays in the record only for what the kept one's weeks do not show."""
    duties = Duties(Reading.objects.in_group(kept.group).announced(), [kept, dropped])

    def was_asked(member: Member, reading: Reading) -> bool:
        each_step = (duties.of(reading, member, step) for step in Step)
        return reading.leader_id == member.pk or any(
            duty.is_expected and has_passed(duty.due) for duty in each_step
        )

    has_own_week = any(
        was_asked(dropped, each) and not was_asked(kept, each) for each in duties.readings
    )
    if not (has_own_week or dropped.leads.exists() or dropped.completions.exists()):
        dropped.takes_part_from = dropped.takes_part_until = None
        dropped.save(update_fields=["takes_part_from", "takes_part_until"])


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
