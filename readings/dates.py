"""The arithmetic of meetings and deadlines.

Groups think in days and hours on their own wall clock, so that is what is counted. Results
are in UTC, since Python compares and adds times of any other zone without their clock changes.
"""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Group, Step

END_OF_DAY = time(23, 59)
DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
FIRST_YEAR, LAST_YEAR = 1970, 2100


def at(day: date, hour: time, zone: ZoneInfo) -> datetime:
    """An hour that the clocks skip counts as the hour after; one they repeat, as its first."""
    return datetime.combine(day, hour, zone).astimezone(UTC)


def today(group: Group) -> date:
    return timezone.localdate(timezone=group.zone)


def start_of_today(group: Group) -> datetime:
    return at(today(group), time.min, group.zone)


def check_year(when: date, field: str | None = None) -> None:
    if not FIRST_YEAR <= when.year <= LAST_YEAR:
        message = _("Check the year: it must be from %(first)d to %(last)d.")
        message %= {"first": FIRST_YEAR, "last": LAST_YEAR}
        raise ValidationError({field: message} if field else message)


def usual_day(group: Group, after: datetime) -> date:
    """The day of the first meeting after that moment, by the group's weekday and hour."""
    day = after.astimezone(group.zone).date()
    day += timedelta(days=(group.weekday - day.weekday()) % 7)
    return day if at(day, group.hour, group.zone) > after else day + WEEK


def usual_deadline(group: Group, step: Step, meets_at: datetime) -> datetime:
    days = {
        Step.CLAIM: -group.claim_days_before,
        Step.COMMENTARY: -group.commentary_days_before,
        Step.REFLECTION: group.reflection_days_after,
    }[step]
    day = meets_at.astimezone(group.zone).date() + timedelta(days=days)
    due = at(day, END_OF_DAY, group.zone)
    return due if fits(step, due, meets_at) else meets_at


def late_from(due: datetime) -> datetime:
    """Deadlines are shown to the minute, so 23:59 lasts until midnight."""
    return due.replace(second=0, microsecond=0) + timedelta(minutes=1)


def has_passed(due: datetime) -> bool:
    return late_from(due) <= timezone.now()


def fits(step: Step, due: datetime, meets_at: datetime) -> bool:
    """Whether a deadline is on the right side of its meeting."""
    return due >= meets_at if step == Step.REFLECTION else due <= meets_at


def follow(due: datetime, old: datetime, new: datetime, zone: ZoneInfo) -> datetime:
    """Where a deadline goes when its meeting moves: as many days along, at the same hour.

    If that would put it across the meeting, it keeps its exact distance instead.
    """
    local = due.astimezone(zone)
    days = new.astimezone(zone).date() - old.astimezone(zone).date()
    moved = at(local.date() + days, local.time(), zone)
    same_side = (moved < new, moved > new) == (due < old, due > old)
    return moved if same_side else new + (due - old)
