"""Dates that may be a slip. A page asks first, and a script is warned afterwards."""

from collections.abc import Iterator
from enum import Enum, auto

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.times import moment
from readings.models import Reading


class Caller(Enum):
    SCRIPT = auto()
    PAGE = auto()
    # A page on which the question has been answered.
    CONFIRMED = auto()


class DoubtError(ValidationError):
    """Nothing is saved until the person says that they mean it."""


def check_date(reading: Reading, before: Reading, caller: Caller) -> None:
    with timezone.override(reading.group.zone):
        doubts = tuple(_doubts(reading, before))
    if doubts and caller is Caller.PAGE:
        raise DoubtError(" ".join(doubts))
    if caller is Caller.SCRIPT:
        reading.warnings += doubts


def _doubts(reading: Reading, before: Reading) -> Iterator[str]:
    had_the_time = before.pk and not before.is_cancelled and before.meets_at == reading.meets_at
    if had_the_time or reading.is_cancelled:
        return
    if not reading.is_coming:
        if before.is_announced and before.is_coming:
            yield _("%s is in the past, so the meeting counts as held.") % moment(reading.meets_at)
        return
    length = reading.ends_at - reading.meets_at
    others = Reading.objects.in_group(reading.group).held().exclude(pk=reading.pk)
    overlapping = others.filter(
        meets_at__gt=reading.meets_at - length, meets_at__lt=reading.ends_at
    )
    if other := overlapping.first():
        text = (
            _("There is already a meeting on %(when)s, led by %(leader)s: %(title)s.")
            if other.leader
            else _("There is already a meeting on %(when)s: %(title)s.")
        )
        yield text % {"when": moment(other.meets_at), "leader": other.leader, "title": other}
