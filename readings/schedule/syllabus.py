"""Putting a whole syllabus on the schedule. Nothing here sends mail."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from datetime import date
from itertools import count

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import authorise
from readinggroup.times import day as day_name
from readings import dates
from readings.actions import Details, usual_reading
from readings.actions.details import check_details, fill_in, focus_papers
from readings.actions.ledger import changing_schedule, store
from readings.models import Reading

from .syllabus_text import Entry
from .term import MOST_DATES

MOST_PAPERS = 500


@dataclass(frozen=True)
class Placement:
    """Where an entry goes, or else why it is left out."""

    entry: Entry
    reading: Reading
    left_out: str = ""


def place_entries(group: Group, entries: Sequence[Entry]) -> list[Placement]:
    """A dated entry goes on its day. The others take, in turn, the dates that have no paper."""
    _check(entries)
    first_day = min([dates.today(group), *(entry.day for entry in entries if entry.day)])
    with timezone.override(group.zone):
        readings = Reading.objects.in_group(group).filter(meets_at__date__gte=first_day)
        existing = list(readings.select_related("leader").with_papers().order_by("meets_at"))
    by_day = {reading.day: reading for reading in existing}
    by_subject = {name: each for each in existing if not each.is_cancelled for name in _names(each)}
    free = _free_readings(group, existing)
    placements = []
    for entry in entries:
        if entry.day:
            reading = by_day.get(entry.day) or usual_reading(group, entry.day)
            left_out = "" if reading.is_planned else reading.get_status_display()
            placements.append(Placement(entry, reading, left_out))
        elif same := next(filter(None, map(by_subject.get, _names(entry))), None):
            placements.append(Placement(entry, same, _("On the schedule already")))
        else:
            placements.append(Placement(entry, next(free)))
    return placements


def enter_syllabus(*, actor: Member, entries: Sequence[Entry]) -> list[Reading]:
    """Dated entries replace the papers planned for their days. Past ones are recorded."""
    authorise(actor, *(entry.leader for entry in entries), admin=True)
    with changing_schedule(actor.group):
        placements = place_entries(actor.group, entries)
        return [_enter(actor, each.entry, each.reading) for each in placements if not each.left_out]


def _enter(actor: Member, entry: Entry, before: Reading) -> Reading:
    details: Details = {"leader": entry.leader} if entry.leader else {}
    papers = None
    if entry.holiday is not None:
        details["cancel_reason"] = entry.holiday
    elif entry.title or entry.papers:
        details |= {"format": entry.format, "title": entry.title, "speaker": entry.speaker}
        details["papers"] = entry.papers
        if entry.format != Reading.Format.PAPER:
            details["needs_leader"] = False
        check_details(details)
        papers = focus_papers(actor, entry.papers)
    reading = copy(before)
    fill_in(reading, details)
    if entry.holiday is not None:
        reading.status = Reading.Status.CANCELLED
    elif papers is not None and not reading.is_coming:
        reading.status, reading.announced_at = Reading.Status.ANNOUNCED, timezone.now()
        reading.announcement_owed = True
    store(reading, before, papers)
    return reading


def _check(entries: Sequence[Entry]) -> None:
    if not entries:
        raise ValidationError(_("Give at least one paper, lecture or talk."))
    if len(entries) > MOST_DATES or sum(len(entry.papers) for entry in entries) > MOST_PAPERS:
        message = _("Enter up to %(dates)d meetings and %(papers)d papers at a time.")
        raise ValidationError(message % {"dates": MOST_DATES, "papers": MOST_PAPERS})
    seen: set[date] = set()
    for day in filter(None, (entry.day for entry in entries)):
        if day in seen:
            message = _("%(day)s is there twice. Put its other papers on undated lines under it.")
            raise ValidationError(message % {"day": day_name(day)})
        seen.add(day)


def _names(subject: Entry | Reading) -> list[str]:
    papers = subject.papers
    names = [subject.title] if subject.title else [n for p in papers for n in (p.title, p.url)]
    return [name.casefold() for name in names if name]


def _free_readings(group: Group, existing: list[Reading]) -> Iterator[Reading]:
    """The planned dates that have no paper, and after them, new ones week by week."""
    yield from (r for r in existing if r.is_coming and r.is_planned and not r.has_subject)
    last = max([timezone.now(), *(reading.day_ends_at for reading in existing)])
    day = dates.usual_day(group, last)
    yield from (usual_reading(group, day + weeks * dates.WEEK) for weeks in count())
