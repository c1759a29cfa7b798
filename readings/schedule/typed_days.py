"""Dates as people type them, or paste them from a spreadsheet, in front of other words."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from dateutil import parser
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from readings.dates import FIRST_YEAR, LAST_YEAR

# A date with no year is taken to be in the twelve months that start this long before the term.
HINDSIGHT = timedelta(days=120)

_WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\.?,?[ ]*)"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = re.compile(
    rf"""{_WEEKDAY}?(?P<date>
        \d{{4}}[-/.]\d\d?[-/.]\d\d?
      | (?P<a>\d\d?)(?:/|[-.](?=\d\d?[-.]\d\d))(?P<b>\d\d?)(?:[-/.](?:\d{{4}}|\d\d))?
      | \d\d?-{_MONTH}(?:-(?:\d{{4}}|\d\d))?
      | {_DAY}\.?[ ]+(?:of[ ]+)?{_MONTH}(?:,?[ ]+\d{{4}})?
      | {_MONTH}[ ]*{_DAY}(?:,?[ ]+\d{{4}})?
    )(?![\w/]|\.\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_UNTIL = re.compile(r"\s*(?:to\b|until\b|through\b|\.\.|[-–—])\s*", re.IGNORECASE)
# "15–19 March" and "March 15–19", which name their month once.
_DAYS_THEN_MONTH = re.compile(rf"^({_DAY}){_UNTIL.pattern}({_DAY}) +({_MONTH}(?: +\d{{4}})?)", re.I)
_MONTH_THEN_DAYS = re.compile(
    rf"^({_MONTH}) *({_DAY}){_UNTIL.pattern}({_DAY})\b(?! *{_MONTH})(,? +\d{{4}})?", re.I
)
PUNCTUATION = " \t:,;|-–—"


@dataclass(frozen=True)
class Span:
    first: date
    last: date
    words: str


def read_day(found: re.Match[str], near: date) -> date:
    """The day that a match of DATE names."""
    typed = {"date": found["date"]}
    if (
        found["a"]
        and int(found["a"]) != int(found["b"])
        and max(map(int, found.group("a", "b"))) <= 12
    ):
        message = _(
            "“%(date)s” could be day first or month first. Write it as 2027-03-04 or 4 Mar."
        )
        raise ValidationError(message % typed)
    earliest = near - HINDSIGHT
    for year in (earliest.year, earliest.year + 1):
        day = _parsed(found["date"], year)
        if day and (day >= earliest or day == _parsed(found["date"], year + 1)):
            return day
    raise ValidationError(_("“%(date)s” is not a date. Check its day and year.") % typed)


def read_spans(text: str, near: date) -> list[Span]:
    """Each line is a date or a span of dates, and then any words. Dates may also share a line."""
    spans = []
    for line in text.splitlines():
        rest = _DAYS_THEN_MONTH.sub(r"\1 \3 to \2 \3", line.strip(PUNCTUATION + "•*\xa0"))
        rest = _MONTH_THEN_DAYS.sub(r"\1 \2\4 to \1 \3\4", rest)
        days = []
        while start := DATE.match(rest):
            until = _UNTIL.match(rest, start.end())
            end = (until and DATE.match(rest, until.end())) or start
            first, last = read_day(start, near), read_day(end, near)
            if last < first:
                raise ValidationError(_("“%(line)s” ends before it starts.") % {"line": line})
            days.append((first, last))
            rest = rest[end.end() :].lstrip(PUNCTUATION)
        if rest and not days:
            message = _("“%(line)s” does not start with a date such as 2027-03-18 or 18 Mar.")
            raise ValidationError(message % {"line": line.strip()})
        spans += [Span(first, last, rest) for first, last in days]
    return spans


def _parsed(text: str, year: int) -> date | None:
    # The parser would read 14.3 as a decimal number.
    text = re.sub(r"(?<=\d)\.(?=\d)", "/", text)
    try:
        day = parser.parse(text, default=datetime(year, 1, 1, tzinfo=UTC)).date()
    except (ValueError, OverflowError):
        return None
    return day if FIRST_YEAR <= day.year <= LAST_YEAR else None
