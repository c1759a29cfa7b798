"""Letting a member off, or giving them longer."""

from datetime import date, datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.times import moment
from readings import dates
from readings.actions.readings import require_leader
from readings.models import Absence, Extension, Reading

LONGEST_ABSENCE_DAYS = 366
MOST_SPANS = 100


def skip_reading(*, actor: Member, reading: Reading, member: Member | None = None) -> None:
    """Owe nothing for this reading. Only an admin excuses another, or a week that is over."""
    member = member or actor
    authorise(actor, reading, member, admin=member != actor)
    if not reading.is_coming and not actor.is_admin:
        raise ValidationError(_("This meeting has taken place. An admin can still excuse you."))
    Absence.objects.get_or_create(member=member, reading=reading)


def unskip_reading(*, actor: Member, reading: Reading, member: Member | None = None) -> None:
    member = member or actor
    authorise(actor, reading, member, admin=member != actor)
    Absence.objects.filter(member=member, reading=reading).delete()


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
    return spans.filter(**span).first() or Absence.objects.create(member=actor, **span)


def come_back(*, actor: Member, absence: Absence) -> None:
    """End an absence now. Days that are already past stay excused."""
    authorise(actor, absence.member, admin=absence.member != actor)
    today = dates.today(actor.group)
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
    with transaction.atomic():
        _refresh_calendars(reading)
        extension, _created = reading.extensions.update_or_create(
            member=member, step=step, defaults={"due": due}
        )
    return extension


def withdraw_extension(*, actor: Member, extension: Extension) -> None:
    authorise(actor, extension.reading)
    require_leader(actor, extension.reading)
    with transaction.atomic():
        _refresh_calendars(extension.reading)
        extension.delete()


def _refresh_calendars(reading: Reading) -> None:
    Reading.objects.filter(pk=reading.pk).update(sequence=F("sequence") + 1)
