"""Keeping the past as it was.

Duties are worked out from the schedule, the roster and absences as they stand. So whatever changes
those compares the duties before with the duties after, and settles each that it came too late for.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import product
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import ngettext

from readinggroup.groups.models import Member, Step

from .dates import has_passed
from .duties import LEAST_NOTICE, Duties, Duty
from .models import Completion, Reading, SettledDuty


class Change(NamedTuple):
    member: Member
    step: Step
    old: Duty
    new: Duty
    # It would have been expected, but at too short notice.
    is_waived: bool = False


def keep_record(before: Duties, after: Duties, *, typed: Collection[Step] = ()) -> list[Change]:
    """Both list the same readings and members. A deadline that was `typed` binds, however near."""
    changes, settled, reopened, touched = [], [], defaultdict(list), set()
    readings = [
        pair for pair in zip(before.readings, after.readings, strict=True) if pair[0].was_told
    ]
    members = zip(before.members, after.members, strict=True)
    for (old_reading, reading), (old_member, member), step in product(readings, members, Step):
        old, new = before.of(old_reading, old_member, step), after.of(reading, member, step)
        if old == new:
            continue
        touched.add(reading.pk)
        kept = None
        if new.due > old.due and not has_passed(new.due):
            reopened[reading.pk, step].append(member.pk)
            changes.append(Change(member, step, old, new))
        elif has_passed(old.due):
            if not (old.is_expected or new.is_expected):
                continue
            kept = old._replace(due=max(old.due, new.due))
            if new.is_owed and not old.is_expected:
                changes.append(Change(member, step, old, kept, is_waived=True))
        elif _is_sprung(old, new, is_typed=step in typed):
            kept = old._replace(due=new.due, is_expected=old.is_expected and old.is_excused)
            changes.append(Change(member, step, old, kept, is_waived=True))
        else:
            changes.append(Change(member, step, old, new))
        if kept:
            settled.append(SettledDuty(reading=reading, member=member, step=step, **kept._asdict()))

    for (reading_id, step), member_ids in reopened.items():
        SettledDuty.objects.filter(reading=reading_id, step=step, member__in=member_ids).delete()
    # A duty that was settled before keeps its first terms, which a cancellation only hid.
    SettledDuty.objects.bulk_create(
        settled,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["reading", "member", "step"],
        update_fields=["due"],
    )
    review_reminders(Reading.objects.filter(pk__in=touched))
    return changes


def _is_sprung(old: Duty, new: Duty, *, is_typed: bool) -> bool:
    """Whether the change asks for something that there is no time left to do."""
    if not new.is_owed:
        return False
    if has_passed(new.due):
        return True
    is_new = not old.is_owed or (new.due < old.due and not is_typed)
    return is_new and new.due < timezone.now() + LEAST_NOTICE


@contextmanager
def keeping_record(readings: Iterable[Reading], member: Member) -> Iterator[list[Change]]:
    """For changing one member's absences or extensions. The list is filled in at the end."""
    with transaction.atomic():
        member.group.lock()
        before, changes = Duties(readings, [member]), list[Change]()
        yield changes
        changes += keep_record(before, Duties(before.readings, [member]))


def review_reminders(readings: QuerySet[Reading]) -> None:
    """Someone may have begun to owe a step after the others were reminded of it."""
    readings.update(duties_version=F("duties_version") + 1)


def complete_step(reading: Reading, member: Member, step: Step, *, at: datetime) -> None:
    """A commentary also settles the claim."""
    steps = [Step.CLAIM, step] if step == Step.COMMENTARY else [step]
    Completion.objects.bulk_create(
        [Completion(reading=reading, member=member, step=each, done_at=at) for each in steps],
        ignore_conflicts=True,
    )


def take_back_step(reading: Reading, member: Member, step: Step) -> None:
    """The member's last work for the step is gone. Only before its deadline is it owed again."""
    completions = reading.completions.filter(member=member)
    if step == Step.CLAIM and (
        reading.claims.filter(member=member).exists()
        or completions.filter(step=Step.COMMENTARY).exists()
    ):
        return
    if not has_passed(Duties([reading], [member]).of(reading, member, step).due):
        completions.filter(step=step).delete()
        review_reminders(Reading.objects.filter(pk=reading.pk))
    if step == Step.COMMENTARY:
        take_back_step(reading, member, Step.CLAIM)


def warnings_of(changes: Iterable[Change]) -> tuple[str, ...]:
    """Tells whoever made the changes who has been let off what."""
    waived = defaultdict(list)
    for change in changes:
        if change.is_waived:
            waived[change.step].append(change.member)
    return tuple(
        ngettext(
            "%(step)s: there is no time left, so it is not expected of %(name)s.",
            "%(step)s: there is no time left, so it is not expected of %(count)d people.",
            len(members),
        )
        % {"step": step.label, "name": members[0], "count": len(members)}
        for step, members in waived.items()
    )
