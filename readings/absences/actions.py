"""Letting a member off, or giving them longer."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Q
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.times import moment
from readings import dates
from readings.actions.readings import require_corrector, require_leader
from readings.models import Absence, Extension, Reading, ReadingQuerySet
from readings.notices.actions import tell_of_deadlines
from readings.record import keeping_record, review_reminders, warnings_of

LONGEST_ABSENCE_DAYS = 366
MOST_SPANS = 100


def skip_reading(*, actor: Member, reading: Reading) -> None:
    """Owe nothing more for this reading. What was missed before stays missed."""
    authorise(actor, reading)
    if not reading.is_coming:
        raise ValidationError(_("This meeting has taken place. An admin can still excuse you."))
    with keeping_record([reading], actor):
        Absence.objects.update_or_create(member=actor, reading=reading, defaults={"is_own": True})


def unskip_reading(*, actor: Member, reading: Reading) -> None:
    authorise(actor, reading)
    with keeping_record({reading, *_open_readings(actor)}, actor):
        actor.absences.skips_of(reading).delete()


@transaction.atomic
def excuse_member(*, actor: Member, reading: Reading, member: Member, is_excused: bool) -> None:
    """An admin's correction of one week, which also reaches deadlines that have passed."""
    authorise(actor, reading, member, admin=True)
    if is_excused:
        Absence.objects.get_or_create(member=member, reading=reading)
    elif member.absences.skips_of(reading).filter(is_own=False).delete()[0]:
        review_reminders(Reading.objects.filter(pk=reading.pk))
    reading.settled_duties.filter(member=member).update(is_excused_by_admin=is_excused)


def go_away(*, actor: Member, first_day: date, last_day: date) -> Absence:
    """Owe nothing for the meetings on those days and between them."""
    authorise(actor)
    dates.check_year(last_day, "last_day")
    today = dates.today(actor.group)
    spans = actor.absences.filter(reading=None)
    if last_day < first_day:
        raise ValidationError({"last_day": _("The last day cannot be before the first.")})
    if first_day < today:
        message = _("Start from today or later. An admin can excuse weeks that are past.")
        raise ValidationError({"first_day": message})
    if (last_day - first_day).days > LONGEST_ABSENCE_DAYS:
        message = _("That is over a year. Ask an admin to mark you as not taking part.")
        raise ValidationError({"last_day": message})
    if spans.filter(last_day__gte=today).count() >= MOST_SPANS:
        message = _("You can have up to %(most)d spans to come. Remove one first.")
        raise ValidationError(message % {"most": MOST_SPANS})
    span = {"first_day": first_day, "last_day": last_day}
    with keeping_record(_open_readings(actor), actor):
        return spans.filter(**span).first() or Absence.objects.create(
            member=actor, is_own=True, **span
        )


def come_back(*, actor: Member, absence: Absence) -> None:
    """End an absence now. Days that are already past stay excused."""
    authorise(actor, absence.member, admin=absence.member != actor)
    today = dates.today(actor.group)
    with keeping_record(_open_readings(absence.member), absence.member):
        if absence.first_day and absence.last_day and absence.first_day < today:
            absence.last_day = min(absence.last_day, today - dates.DAY)
            absence.save()
        else:
            absence.delete()


def extend_deadline(
    *, actor: Member, reading: Reading, step: Step, due: datetime, member: Member
) -> Extension:
    """Give one member longer. For everyone, change the reading's own deadline."""
    authorise(actor, reading, member)
    require_leader(actor, reading)
    dates.check_year(due, "due")
    if step not in reading.steps:
        raise ValidationError({"step": _("This reading does not have that step.")})
    if due <= reading.due(step):
        message = _("Choose a time after everyone’s deadline, %(due)s.")
        raise ValidationError({"due": message % {"due": moment(reading.due(step))}})
    with _extending(actor, reading, member):
        extension, _created = reading.extensions.update_or_create(
            member=member, step=step, defaults={"due": due}
        )
    return extension


def withdraw_extension(*, actor: Member, extension: Extension) -> tuple[str, ...]:
    """Returns any warnings."""
    authorise(actor, extension.reading)
    require_leader(actor, extension.reading)
    with _extending(actor, extension.reading, extension.member):
        extension.delete()
    return extension.reading.warnings


@contextmanager
def _extending(actor: Member, reading: Reading, member: Member) -> Iterator[None]:
    """The member is told of their new deadline, and their calendar takes it up."""
    require_corrector(actor, reading)
    with transaction.atomic():
        with keeping_record([reading], member) as changes:
            before = set(reading.extensions.values_list("member", "step", "due"))
            yield
        reading.warnings += warnings_of(changes)
        if before != set(reading.extensions.values_list("member", "step", "due")):
            Reading.objects.filter(pk=reading.pk).update(sequence=F("sequence") + 1)
            reading.refresh_from_db(fields=["sequence"])
            tell_of_deadlines(reading, changes)


def _open_readings(member: Member) -> ReadingQuerySet:
    """Those that an absence of the member's can bear on."""
    readings = Reading.objects.in_group(member.group).exclude(announced_at=None)
    since = dates.start_of_today(member.group)
    return readings.filter(Q(meets_at__gte=since) | Q(pk__in=member.absences.values("reading")))
