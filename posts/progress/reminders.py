"""Queueing each round of reminders for the people it concerns."""

import logging
import random
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from posts.standing import State, standings
from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify, notify_chat
from readinggroup.outbox.messages import Mail
from readings.models import Reading

from . import mails, rounds
from .models import Occasion, Round

logger = logging.getLogger(__name__)

# Whoever has just planned a date, or taken one, gets this long before being reminded of it.
GRACE = timedelta(days=1)
# An announcement this close to the meeting is also the mail on the day.
FRESH_ANNOUNCEMENT = timedelta(hours=12)

COMPOSERS: dict[str, Callable[..., Mail | None]] = {
    Occasion.CLAIM: mails.claim_reminder,
    Occasion.COMMENTARY: mails.commentary_reminder,
    Occasion.REFLECTION: mails.reflection_reminder,
    Occasion.NO_LEADER: mails.leader_wanted,
    Occasion.NO_PAPER: mails.paper_reminder,
    Occasion.NO_SUMMARY: mails.summary_reminder,
    Occasion.MEETING_DAY: mails.meeting_day,
}


def queue_reminders() -> None:
    due = rounds.due_rounds()
    # Sweeps that overlap then share the work, instead of treading in each other's steps.
    random.shuffle(due)
    for round_ in due:
        try:
            _queue(round_)
        except Exception:
            logger.exception("Could not queue reminders for reading %s", round_.reading_id)


def forget_past_rounds() -> None:
    Round.objects.filter(moment__lt=timezone.now()).delete()


def _queue(round_: Round) -> None:
    """All the reading is done first, so that the write lock is held only for the inserts."""
    if round_.is_recorded():
        return
    reading = Reading.objects.select_related("group").get(pk=round_.reading_id)
    members = _recipients(round_, reading)
    # The key holds the day alone, so that a move of half an hour brings no second reminder.
    day = round_.moment.astimezone(reading.group.zone).date()
    common: dict[str, Any] = {
        "key": f"{round_.occasion}:{reading.pk}:{day}",
        "expires_at": round_.moment,
        "reading_id": reading.pk,
    }
    is_common_deadline = round_.step and round_.moment == reading.due(round_.step)
    with transaction.atomic():
        round_.save()
        composer = COMPOSERS[round_.occasion]
        notify(members=members, composer=composer, send_at=_send_at(round_), **common)
        if members and is_common_deadline:
            notify_chat(
                group=reading.group, composer=mails.deadline_notice, step=round_.step, **common
            )


def _recipients(round_: Round, reading: Reading) -> list[Member]:
    members = reading.group.members.current()

    def announced_within(notice: timedelta) -> bool:
        return bool(reading.announced_at and reading.announced_at > round_.moment - notice)

    match round_.occasion:
        case Occasion.NO_LEADER:
            return list(members.filter(is_admin=True))
        case Occasion.NO_PAPER:
            return list(members.filter(leads=reading))
        case Occasion.NO_SUMMARY if not announced_within(rounds.NO_SUMMARY_NOTICE):
            return list(members.filter(leads=reading))
        case Occasion.MEETING_DAY if not announced_within(FRESH_ANNOUNCEMENT):
            return list(members)
    if not round_.step or announced_within(timedelta(hours=reading.group.reminder_hours)):
        return []
    return [
        each.member
        for each in standings([reading], members)
        if (each.step, each.due, each.state) == (round_.step, round_.moment, State.OPEN)
    ]


def _send_at(round_: Round) -> datetime | None:
    if round_.occasion not in (Occasion.NO_LEADER, Occasion.NO_PAPER):
        return None
    now = timezone.now()
    return now + min(GRACE, (round_.moment - now) / 2)
