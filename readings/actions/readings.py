"""Planning, announcing, changing and cancelling one reading."""

from copy import copy
from typing import Unpack

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import ProtectedError, Q, RestrictedError
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import text_saved
from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.search import index
from readings.deadlines import check_deadlines
from readings.duties import is_finished
from readings.models import Reading, may_add_readings
from readings.notices.actions import tell_of_changes

from .details import (
    NOTE_LENGTH,
    STEP_FIELDS,
    Details,
    PaperSource,
    check_details,
    fill_in,
    focus_papers,
    rendered,
    usual_reading,
)
from .doubts import Caller, check_date
from .ledger import changing_schedule, store

Status = Reading.Status
RECORD_FIELDS = ["status", "meets_at", "leader", *STEP_FIELDS]


def announce_reading(
    *,
    actor: Member,
    reading: Reading | None = None,
    caller: Caller = Caller.SCRIPT,
    **details: Unpack[Details],
) -> Reading:
    """Announce a new reading, or the planned one given. A past one is only recorded."""
    return _save(actor, reading, details, announce=True, caller=caller)


def plan_reading(
    *, actor: Member, caller: Caller = Caller.SCRIPT, **details: Unpack[Details]
) -> Reading:
    return _save(actor, None, details, caller=caller)


def change_reading(
    *,
    actor: Member,
    reading: Reading,
    cancelled: bool | None = None,
    caller: Caller = Caller.SCRIPT,
    **details: Unpack[Details],
) -> Reading:
    return _save(actor, reading, details, cancelled=cancelled, caller=caller)


def choose_paper(*, actor: Member, reading: Reading, paper: PaperSource) -> Reading:
    """Give a date its focus paper. A planned reading then announces itself when its time comes."""
    authorise(actor, reading)
    with changing_schedule(actor.group):
        reading = current(reading)
        details: Details = {"papers": focus_papers(actor, [paper])}
        if reading.is_open and not actor.is_admin:
            details["leader"] = actor
        _require_say(actor, reading, details)
        if reading.has_subject and reading.papers != details["papers"]:
            message = _("Meanwhile, that date has been given to “%s”. Nothing was changed.")
            raise ValidationError(message % reading)
        return _save(actor, reading, details)


def cancel_reading(*, actor: Member, reading: Reading, reason: str = "") -> Reading:
    return _save(actor, reading, {"cancel_reason": reason}, cancelled=True)


def restore_reading(*, actor: Member, reading: Reading) -> Reading:
    """Undo a cancellation."""
    return _save(actor, reading, {}, cancelled=False)


def take_reading(*, actor: Member, reading: Reading) -> Reading:
    """Become the leader of an open date."""
    authorise(actor, reading)
    with changing_schedule(actor.group):
        reading = current(reading)
        if reading.leader_id == actor.pk:
            return reading
        if not reading.is_open:
            raise ValidationError(_("That date is no longer open. Choose another."))
        return _save(actor, reading, {"leader": actor})


def give_up_reading(*, actor: Member, reading: Reading) -> Reading:
    """Leave a date open for someone else to lead."""
    authorise(actor, reading)
    with changing_schedule(actor.group):
        reading = current(reading)
        return _save(actor, reading, {"leader": None}) if reading.leader_id else reading


def delete_reading(*, actor: Member, reading: Reading) -> None:
    """Remove a date that was entered by mistake. What people expect must be cancelled first."""
    authorise(actor, reading, admin=True)
    kept = _("Members have written for this reading, so it stays. You can cancel it.")
    with changing_schedule(actor.group):
        reading = current(reading)
        if reading.is_announced and reading.is_coming:
            raise ValidationError(_("Cancel this reading first, so that the group is told."))
        if reading.claims.exists():
            raise ValidationError(kept)
        index.remove("reading", reading.pk)
        try:
            reading.delete()
        except (ProtectedError, RestrictedError):
            raise ValidationError(kept) from None


def next_to_announce(member: Member) -> Reading | None:
    """The first planned date that is the member's to fill."""
    planned = Reading.objects.in_group(member.group).planned().coming()
    if member.is_admin:
        return planned.filter(Q(leader=member) | Q(leader=None)).first()
    own = planned.filter(leader=member).first()
    if own or not may_add_readings(member):
        return own
    return planned.filter(leader=None, needs_leader=True).first()


def current(reading: Reading) -> Reading:
    """The reading as it stands now, which a page opened a while ago may not know."""
    return get_object_or_404(Reading.objects.in_group(reading.group), pk=reading.pk)


def require_leader(actor: Member, reading: Reading) -> None:
    """Every admin has the leader's powers."""
    if not reading.is_run_by(actor):
        raise PermissionDenied(_("Only this reading’s leader or an admin can do that."))


def require_corrector(actor: Member, reading: Reading) -> None:
    """What members owed in a week that is over is a record."""
    if not actor.is_admin and is_finished(reading):
        raise ValidationError(
            _("This week is over. Only an admin can correct its date, leader, steps or deadlines.")
        )


def _save(
    actor: Member,
    reading: Reading | None,
    details: Details,
    *,
    announce: bool = False,
    cancelled: bool | None = None,
    caller: Caller = Caller.SCRIPT,
) -> Reading:
    sources = details.get("papers")
    authorise(actor, reading, details.get("leader"))
    check_details(details)
    note = rendered(details["note"], "note", NOTE_LENGTH) if "note" in details else {}

    with changing_schedule(actor.group):
        before = current(reading) if reading else _starting_point(actor, details)
        papers_before = set(before.papers) if before.pk else set()
        reading = copy(before)
        _require_say(actor, reading, details)
        fill_in(reading, details)
        for field, value in note.items():
            setattr(reading, field, value)
        papers = None if sources is None else focus_papers(actor, sources)
        _set_status(reading, announce=announce, cancelled=cancelled)
        if model_to_dict(reading, RECORD_FIELDS) != model_to_dict(before, RECORD_FIELDS):
            require_corrector(actor, before)
        typed = [step for step in Step if f"{step}_due" in details]
        check_deadlines(reading, before, typed, is_on_page=caller is not Caller.SCRIPT)
        check_date(reading, before, caller)
        changes = store(reading, before, papers, typed=typed)
        if reading.text != before.text:
            text_saved.send(Reading, content=reading, actor=actor)
        if announce or (reading.is_announced and {"papers", "title", "speaker"} & set(details)):
            _require_subject(reading)
        new_paper = not papers_before.issuperset(papers or [])
        tell_of_changes(actor, reading, before, changes, new_paper=new_paper)
    return reading


def _starting_point(actor: Member, details: Details) -> Reading:
    """A new reading fills the empty date planned for its day, if there is one for the actor."""
    group = actor.group
    readings = Reading.objects.in_group(group)
    if "form_key" in details and "meets_at" in details:
        same_form = readings.held().filter(
            form_key=details["form_key"], meets_at=details["meets_at"]
        )
        if sent_twice := same_form.first():
            return sent_twice
    day = details["meets_at"].astimezone(group.zone).date() if "meets_at" in details else None
    reading = usual_reading(group, day)
    with timezone.override(group.zone):
        same_day = list(readings.planned().without_subject().filter(meets_at__date=reading.day))
    for empty in same_day:
        if empty.is_run_by(actor) or empty.may_be_taken_by(actor):
            details.setdefault("leader", empty.leader or actor)
            return empty
    if not may_add_readings(actor):
        raise PermissionDenied(_("In this group, only admins add readings."))
    reading.leader = actor
    return reading


def _require_say(actor: Member, reading: Reading, details: Details) -> None:
    """A member may also fill in an open date by taking it. Only admins choose for others."""
    if not (reading.may_be_taken_by(actor) and details.get("leader") == actor):
        require_leader(actor, reading)
    if not actor.is_admin and details.get("leader") not in (actor, None):
        raise PermissionDenied(_("Only an admin can make someone else the leader."))


def _set_status(reading: Reading, *, announce: bool, cancelled: bool | None) -> None:
    if cancelled:
        reading.status = Status.CANCELLED
    elif cancelled is False and reading.is_cancelled:
        reading.status = Status.ANNOUNCED if reading.announced_at else Status.PLANNED
        reading.cancel_reason = ""
    elif announce and reading.is_cancelled:
        raise ValidationError(_("This meeting is cancelled. Put it back on first."))
    elif announce and reading.is_planned:
        reading.status = Status.ANNOUNCED
        reading.announced_at, reading.announcement_owed = timezone.now(), True


def _require_subject(reading: Reading) -> None:
    if not reading.has_subject:
        message = _("Give the paper, or a title for a lecture or a talk.")
        raise ValidationError({"papers": message})
