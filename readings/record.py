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

from .dates import has_passed, late_from
from .duties import LEAST_NOTICE, Duties, Duty
from .models import Completion, Reading, SettledDuty


class Change(NamedTuple):
    member: Member
    step: Step
    old: Duty
    new: Duty
    # It would have been expected, but at too short notice.
    is_waived: bool


def keep_record(before: Duties, after: Duties, *, typed: Collection[Step] = ()) -> list[Change]:
    """Both list the same readings and members. A deadline that was `typed` binds, however near."""
    changes, settled, touched = [], [], set()
    readings = zip(before.readings, after.readings, strict=True)
    members = zip(before.members, after.members, strict=True)
    for (old_reading, reading), (old_member, member), step in product(readings, members, Step):
        then, now = (old_reading, old_member, step), (reading, member, step)
        if not old_reading.announced_at or (old := before.of(*then)) == (new := after.of(*now)):
            continue
        touched.add(reading.pk)
        is_sprung = _is_sprung(old, new, is_typed=step in typed)
        kept = _terms_to_keep(
            old,
            new,
            is_sprung=is_sprung,
            on_record=before.settled(*then),
            is_put_back=has_passed(new.due) and after.settled(*now) is not None,
            done_at=after.done_at(*now),
        )
        if kept and (old.is_expected or new.is_expected):
            settled.append(SettledDuty(reading=reading, member=member, step=step, **kept._asdict()))
        is_waived = is_sprung and kept is not None and not kept.is_expected
        if is_waived or not has_passed(max(old.due, new.due)):
            changes.append(Change(member, step, old, new, is_waived))

    SettledDuty.objects.bulk_create(
        settled,
        batch_size=500,
        update_conflicts=True,
        unique_fields=["reading", "member", "step"],
        update_fields=Duty._fields,
    )
    review_reminders(Reading.objects.filter(pk__in=touched))
    return changes


def _terms_to_keep(
    old: Duty,
    new: Duty,
    *,
    is_sprung: bool,
    on_record: Duty | None,
    is_put_back: bool,
    done_at: datetime | None,
) -> Duty | None:
    """What to settle, if the change may not simply take effect."""
    # A cancellation or a turn as leader only hides settled terms, so those are what is kept.
    terms = on_record or old
    if has_passed(latest := max(old.due, new.due)):
        return terms._replace(due=latest)
    if is_sprung and old.is_expected and done_at:
        return terms
    if is_sprung and not is_put_back:
        return old._replace(due=new.due, is_expected=old.is_expected and old.is_excused)
    if new.due > old.due and (on_record or has_passed(old.due)):
        # Should the deadline be put back, it counts again only against whoever had missed it.
        was_missed = late_from(old.due) <= (done_at or timezone.now())
        return terms._replace(is_expected=terms.is_expected and was_missed)
    return None


def _is_sprung(old: Duty, new: Duty, *, is_typed: bool) -> bool:
    """Whether the change asks for something that there is no time left to do."""
    is_sooner = new.due < old.due and (has_passed(new.due) or not is_typed)
    is_new = new.is_owed and (is_sooner or not old.is_owed)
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


def take_back_step(reading: Reading, member: Member, step: Step, *, by: Member) -> None:
    """The member's last work for the step is gone. It is owed again if there is still time."""
    completions = reading.completions.filter(member=member)
    if step == Step.CLAIM and (
        reading.claims.filter(member=member).exists()
        or completions.filter(step=Step.COMMENTARY).exists()
    ):
        return
    due = Duties([reading], [member]).of(reading, member, step).due
    if not has_passed(due if by == member else due - LEAST_NOTICE):
        completions.filter(step=step).delete()
        review_reminders(Reading.objects.filter(pk=reading.pk))
    if step == Step.COMMENTARY:
        take_back_step(reading, member, Step.CLAIM, by=by)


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
