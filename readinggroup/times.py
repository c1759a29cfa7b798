"""How dates and times are written, in pages and in mail. Also template filters."""

from datetime import date, datetime
from functools import lru_cache

from django import template
from django.utils import dateformat, timezone
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

register = template.Library()


def _dated(when: date, this_year: str, other_years: str) -> str:
    if isinstance(when, datetime):
        when = timezone.localdate(when)
    pattern = this_year if when.year == timezone.now().year else other_years
    return _written(when, pattern, get_language())


@lru_cache(maxsize=1000)
def _written(day: date, pattern: str, language: str) -> str:
    return dateformat.format(day, pattern)


@register.filter
def day(when: date) -> str:
    """Thu 14 Jan"""
    return _dated(when, pgettext("date format", "D j M"), pgettext("date format", "D j M Y"))


@register.filter
def long_day(when: date) -> str:
    """Thursday 14 January"""
    return _dated(when, pgettext("date format", "l j F"), pgettext("date format", "l j F Y"))


@register.filter
def clock(when: datetime) -> str:
    """4:30 pm EST"""
    local = timezone.localtime(when)
    zone = local.tzname() or ""
    # Many zones have no letters of their own, only an offset such as +08.
    zone = zone if zone.isalpha() else f"UTC{zone}"
    return f"{dateformat.format(local, pgettext('time format', 'g:i A')).lower()} {zone}"


@register.filter
def moment(when: datetime) -> str:
    """Thu 14 Jan, 4:30 pm EST"""
    return _("%(day)s, %(time)s") % {"day": day(when), "time": clock(when)}
