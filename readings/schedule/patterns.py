"""Which days a term meets on, and whose turn each is."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from typing import TypeVar

from dateutil import rrule
from django.db import models
from django.utils.translation import gettext_lazy as _

Person = TypeVar("Person")


class Repeat(models.TextChoices):
    WEEKLY = "weekly", _("Every week")
    FORTNIGHTLY = "fortnightly", _("Every other week")
    MONTHLY = "monthly", _("Every month, on the same weekday")


def meeting_days(repeat: Repeat, first: date, last: date) -> list[date]:
    """Monthly from a second Thursday means every second Thursday; from a fifth, every last."""
    start, end = datetime.combine(first, time()), datetime.combine(last, time())
    if repeat == Repeat.MONTHLY:
        nth = (first.day + 6) // 7
        weekday = rrule.weekday(first.weekday(), nth if nth < 5 else -1)
        days = rrule.rrule(rrule.MONTHLY, start, until=end, byweekday=weekday)
    else:
        weeks = 2 if repeat == Repeat.FORTNIGHTLY else 1
        days = rrule.rrule(rrule.WEEKLY, start, until=end, interval=weeks)
    return [day.date() for day in days]


def rotate(
    leaders: Sequence[Person], days: Iterable[date], is_away: Callable[[Person, date], bool]
) -> dict[date, Person]:
    """Take turns. Someone who is away keeps their place at the front of the queue."""
    queue, turns = list(leaders), {}
    for day in days:
        if (leader := next((each for each in queue if not is_away(each, day)), None)) is not None:
            turns[day] = leader
            queue.remove(leader)
            queue.append(leader)
    return turns
