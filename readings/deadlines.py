"""Keeping a reading's deadlines in order, and where members can meet them."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Step
from readinggroup.times import moment

from . import dates
from .duties import is_finished
from .models import Reading

# The least that a deadline leaves when the site sets it. One that is typed is taken as typed.
TIME_TO_WORK = timedelta(hours=6)


def check_deadlines(
    reading: Reading, before: Reading, typed: Collection[Step], *, is_on_page: bool
) -> None:
    """Refuse what was typed, if it cannot be meant.

    A script sees no defaults, so a deadline that it leaves out makes way for one that it gives.
    It may also announce with a deadline that is past.
    """
    is_strict = is_on_page or before.was_told
    is_history = not reading.is_coming and (
        reading.meets_at != before.meets_at or is_finished(before) or not before.was_told
    )
    for step in typed:
        due, field = reading.due(step), f"{step}_due"
        if not dates.fits(step, due, reading.meets_at):
            raise ValidationError({field: _misplaced(step)})
        is_passed = due != before.due(step) and dates.has_passed(due)
        if is_passed and is_strict and not is_history:
            raise ValidationError({field: _("That time has passed. Choose one that is to come.")})
    has_claim, has_commentary = Step.CLAIM in typed, Step.COMMENTARY in typed
    is_meant = (has_claim and (has_commentary or is_strict)) or (has_commentary and is_on_page)
    if is_meant and _is_out_of_order(reading):
        raise ValidationError({"claim_due": _("Claims cannot be due after commentaries.")})


def fit_deadlines(reading: Reading, before: Reading, typed: Collection[Step] = ()) -> None:
    """Put right the deadlines that only followed a meeting, and warn of each that this moves."""
    followed = {step: reading.due(step) for step in reading.steps if step not in typed}
    is_over = is_finished(before)
    for step, due in followed.items():
        if is_over:
            due = before.due(step)
        elif before.was_told:
            due = _after_move(reading, step, old=before.due(step))
        elif reading.is_announced and reading.is_coming:
            due = _meetable(reading, step)
        setattr(reading, f"{step}_due", due)
    if _is_out_of_order(reading) and (typed or not is_over):
        in_order = reading.claim_due if Step.CLAIM in typed else reading.commentary_due
        reading.claim_due = reading.commentary_due = in_order
    with timezone.override(reading.group.zone):
        reading.warnings += tuple(_warnings(reading, before, followed))


def _warnings(reading: Reading, before: Reading, followed: dict[Step, datetime]) -> Iterator[str]:
    is_being_announced = reading.is_announced and reading.is_coming and not before.announced_at
    for step in reading.steps:
        due = reading.due(step)
        if is_being_announced and due <= timezone.now() and step in reading.expected_steps:
            text = _("%(step)s: the deadline has passed already, so it is not expected of anyone.")
        elif due == followed.get(step, due):
            continue
        elif due == before.due(step):
            text = _("%(step)s: the deadline stays at %(due)s.")
        else:
            text = _("%(step)s: the usual deadline does not fit, so it is due %(due)s.")
        yield text % {"step": step.label, "due": moment(due)}


def _after_move(reading: Reading, step: Step, *, old: datetime) -> datetime:
    """A deadline is never brought nearer than it can be met. One that has passed stays."""
    due, now = reading.due(step), timezone.now()
    if due >= now + TIME_TO_WORK or now < old <= due:
        return due
    if not reading.is_coming and due <= now < old:
        return due  # The meeting turns out to be history, and this step with it.
    if old <= _soonest(reading) and dates.fits(step, old, reading.meets_at):
        return old
    return _meetable(reading, step)


def _meetable(reading: Reading, step: Step) -> datetime:
    """With no time left before the meeting, the deadline is past and binds nobody."""
    due, now, soonest = reading.due(step), timezone.now(), _soonest(reading)
    if due >= now + TIME_TO_WORK:
        return due
    if step != Step.REFLECTION:
        soonest = min(soonest, reading.meets_at)
    return soonest if soonest >= now + TIME_TO_WORK else min(due, now)


def _soonest(reading: Reading) -> datetime:
    """The end of the first day that leaves time to work."""
    zone, start = reading.group.zone, timezone.now() + TIME_TO_WORK
    return max(start, dates.at(start.astimezone(zone).date(), dates.END_OF_DAY, zone))


def _is_out_of_order(reading: Reading) -> bool:
    has_both = {Step.CLAIM, Step.COMMENTARY} <= set(reading.steps)
    return has_both and reading.claim_due > reading.commentary_due


def _misplaced(step: Step) -> str:
    return {
        Step.CLAIM: _("Claims must be due no later than the meeting."),
        Step.COMMENTARY: _("Commentaries must be due no later than the meeting."),
        Step.REFLECTION: _("Reflections must be due no earlier than the meeting."),
    }[step]
