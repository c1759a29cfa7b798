"""Laying out a term's dates. Nothing here sends mail."""

from collections import defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date, time

from django.core.exceptions import ValidationError
from django.db.models import F
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.times import day as day_name
from readings import dates
from readings.actions import Details, usual_reading
from readings.actions.details import check_details, fill_in
from readings.actions.ledger import changing_schedule, store
from readings.models import Absence, Reading, ReadingQuerySet

from .patterns import rotate
from .typed_days import Span

MOST_DATES = 200


@dataclass(frozen=True)
class Term:
    days: Sequence[date]
    hour: time
    holidays: Sequence[Span] = ()
    leaders: Sequence[Member] = ()
    needs_leader: bool = True


def lay_out(group: Group, term: Term) -> list[Reading]:
    """The term's coming readings: unsaved ones, and those that their days have already."""
    if len(term.days) > MOST_DATES:
        raise ValidationError(_("Plan up to %(most)d dates at a time.") % {"most": MOST_DATES})
    coming = Reading.objects.in_group(group).coming().select_related("leader").with_papers()
    existing = {reading.day: reading for reading in coming}
    readings = [existing.get(day) or _new(group, term, day) for day in sorted(set(term.days))]
    readings = [reading for reading in readings if reading.is_coming]
    if not readings:
        raise ValidationError(_("All of those dates are past. Choose some that are to come."))

    absences = defaultdict(list)
    for absence in Absence.objects.filter(member__in=term.leaders, reading=None):
        absences[absence.member_id].append(absence)
    new = {each.day: each for each in readings if not each.pk and not each.is_cancelled}

    def is_away(member: Member, day: date) -> bool:
        return any(absence.covers(new[day]) for absence in absences[member.pk])

    for day, leader in rotate(term.leaders, new, is_away).items():
        fill_in(new[day], {"leader": leader})
    return readings


def unused_holidays(term: Term, readings: Sequence[Reading]) -> list[str]:
    """A warning for each holiday that, in these laid-out readings, cancels nothing."""
    warnings = []
    for span in term.holidays:
        within = [reading for reading in readings if span.first <= reading.day <= span.last]
        days = " – ".join(dict.fromkeys(map(day_name, [span.first, span.last])))
        if not within:
            warnings.append(_("No meeting falls on the holiday %s. Check its dates.") % days)
        elif not all(reading.is_cancelled for reading in within):
            text = _("A meeting on the holiday %s was planned before. Cancel it from the schedule.")
            warnings.append(text % days)
    return warnings


def _new(group: Group, term: Term, day: date) -> Reading:
    details: Details = {
        "meets_at": dates.at(day, term.hour, group.zone),
        "needs_leader": term.needs_leader,
    }
    reading = usual_reading(group, day)
    if holiday := next((span for span in term.holidays if span.first <= day <= span.last), None):
        reading.status, details["cancel_reason"] = Reading.Status.CANCELLED, holiday.words
    check_details(details)
    fill_in(reading, details)
    return reading


def plan_term(*, actor: Member, term: Term) -> list[Reading]:
    """Add the dates that the schedule lacks, so planning a term twice changes nothing."""
    authorise(actor, *term.leaders, admin=True)
    with changing_schedule(actor.group):
        new = [reading for reading in lay_out(actor.group, term) if not reading.pk]
        return Reading.objects.bulk_create(new)


def empty_dates(group: Group) -> ReadingQuerySet:
    """Coming dates and holidays that have no paper, and that nobody was told of or wrote for."""
    unused = {f"{relation}__isnull": True for relation in ("claims", "posts", "comments")}
    coming = Reading.objects.in_group(group).coming().without_subject()
    return coming.filter(announced_at=None, notices=0, text="", **unused)


def clear_empty_dates(*, actor: Member) -> None:
    """Undo a term that was planned wrongly."""
    authorise(actor, admin=True)
    with changing_schedule(actor.group):
        empty_dates(actor.group).delete()


def follow_pattern(*, actor: Member) -> int:
    """Give planned readings the group's present place, call link, steps and deadlines."""
    authorise(actor, admin=True)
    group = actor.group
    with changing_schedule(group):
        planned = list(Reading.objects.in_group(group).planned().coming().with_papers())
        for before in planned:
            reading = copy(before)
            reading.place, reading.call_url = group.place, group.call_url
            for step in Step:
                if reading.format == Reading.Format.PAPER:
                    setattr(reading, f"{step}_mode", group.mode(step))
                setattr(reading, f"{step}_due", dates.usual_deadline(group, step, reading.meets_at))
            store(reading, before)
    return len(planned)


def kept_from_public(group: Group) -> ReadingQuerySet:
    """Coming readings that outsiders cannot see, as they were planned while it was private."""
    readings = Reading.objects.in_group(group).coming().filter(audience=Audience.GROUP)
    return readings if Audience.of_schedule(group) == Audience.PUBLIC else readings.none()


def show_to_public(*, actor: Member, reading_ids: Sequence[int]) -> int:
    """What members wrote on these readings keeps its own, narrower audience."""
    authorise(actor, admin=True)
    chosen = kept_from_public(actor.group).filter(pk__in=reading_ids)
    return chosen.update(audience=Audience.PUBLIC, sequence=F("sequence") + 1)
