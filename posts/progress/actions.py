from datetime import UTC, datetime, time

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from posts.standing import standings
from readinggroup.groups.models import MOST_BEST_WEEKS, Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.viewer import authorise
from readings.actions.readings import require_leader
from readings.models import Reading

from .mails import reminders as mails
from .models import Occasion, Round


def nudge_members(*, actor: Member, reading: Reading) -> list[Member]:
    """Mail those who are past a deadline and could still catch up. Once a day at most.

    Returns those whom this call has queued a nudge for.
    """
    authorise(actor, reading)
    require_leader(actor, reading)
    behind = [
        each for each in standings([reading], actor.group.members.current()) if each.is_behind
    ]
    if not behind:
        raise ValidationError(_("Nobody is behind, so no nudge was sent."))
    members = list({standing.member: None for standing in behind if standing.member.user_id})
    if not members:
        raise ValidationError(_("Those who are behind have not joined yet, so no nudge was sent."))
    today = todays_nudge(reading)
    with transaction.atomic():
        actor.group.lock()
        if today.is_recorded():
            return []
        today.save()
        notify(
            members=members,
            key=f"nudge:{reading.pk}:{today.moment.isoformat()}",
            composer=mails.nudge,
            expires_at=max(standing.closes_at for standing in behind),
            reading_id=reading.pk,
            sender_id=actor.pk,
        )
    return members


def todays_nudge(reading: Reading) -> Round:
    zone = reading.group.zone
    day_ends = datetime.combine(timezone.localdate(timezone=zone), time.max, zone)
    return Round(reading=reading, occasion=Occasion.NUDGE, moment=day_ends.astimezone(UTC))


def count_best_weeks(*, actor: Member, best_weeks: int | None) -> None:
    """Count only each member's best so many weeks, or with None, all of them."""
    authorise(actor, admin=True)
    if best_weeks is not None and not 1 <= best_weeks <= MOST_BEST_WEEKS:
        message = _("Give a number from 1 to %d, or leave it empty.") % MOST_BEST_WEEKS
        raise ValidationError({"best_weeks": message})
    actor.group.best_weeks = best_weeks
    actor.group.save(update_fields=["best_weeks"])
