"""Composers of mail about a reading. The reader's own time zone is active."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup import markup
from readinggroup.addresses import absolute
from readinggroup.groups.models import Member, Mode
from readinggroup.groups.notifications.composers import member_mail
from readinggroup.outbox.messages import Mail
from readinggroup.times import day, moment
from readings.duties import own_deadlines
from readings.models import Reading

from . import news


@member_mail("announcement", reaches_invited=True)
def announcement(member: Member, *, reading_id: int, notice: int) -> Mail | None:
    if not (reading := news.announced(member.group, reading_id)):
        return None
    subject = _("%(day)s: %(title)s") if notice == 1 else _("Updated for %(day)s: %(title)s")
    return _about(reading, member, subject, in_full=True)


@member_mail("change", reaches_invited=True)
def change(member: Member, *, reading_id: int, notice: int) -> Mail | None:
    if not (reading := news.changed(member.group, reading_id, notice)):
        return None
    subject = _("Changed: %(title)s, %(moment)s")
    return _about(reading, member, subject, opening=_("The time or the place has changed."))


@member_mail("restoration", reaches_invited=True)
def restoration(member: Member, *, reading_id: int, notice: int) -> Mail | None:
    if not (reading := news.changed(member.group, reading_id, notice)):
        return None
    subject = _("Back on: the meeting on %(day)s")
    return _about(reading, member, subject, opening=_("This meeting is going ahead after all."))


@member_mail("leading", reaches_invited=True)
def leading(member: Member, *, reading_id: int, notice: int) -> Mail | None:
    reading = news.coming(member.group).held().filter(pk=reading_id, leader=member).first()
    if not reading:
        return None
    return _about(reading, member, _("You lead on %(day)s"), opening=_("You lead this meeting."))


@member_mail("cancellation", reaches_invited=True)
def cancellation(member: Member, *, reading_id: int, notice: int) -> Mail | None:
    if not (reading := news.cancelled(member.group, reading_id, notice)):
        return None
    context = {
        "reading": reading,
        "action_url": absolute(reverse("readings:schedule", args=[member.group.slug])),
        "action_label": _("See the schedule"),
    }
    subject = _("Cancelled: the meeting on %(day)s") % {"day": day(reading.meets_at)}
    return Mail(subject, "readings/mail/cancellation", context)


def _about(
    reading: Reading, member: Member, subject: str, *, opening: str = "", in_full: bool = False
) -> Mail:
    deadlines = own_deadlines(member, [reading])[reading] if reading.is_announced else {}
    now = timezone.now()
    claims_next = in_full and bool(deadlines) and reading.claim_mode == Mode.EXPECTED
    context = {
        "reading": reading,
        "opening": opening,
        "in_full": in_full,
        "note": markup.plain_text(reading.html),
        "deadlines": [(step.label, due) for step, due in deadlines.items() if due > now],
        "action_url": absolute(reading.get_absolute_url()) + ("#next" if claims_next else ""),
        "action_label": _("Claim a related paper") if claims_next else _("Open the reading"),
    }
    words = {"title": reading, "day": day(reading.meets_at), "moment": moment(reading.meets_at)}
    return Mail(subject % words, "readings/mail/reading", context)
