"""Queueing each round of reminders for the people it concerns."""

import logging
import random
from collections import defaultdict
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from posts.standing import State, standings
from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify, notify_chat
from readinggroup.groups.notifications.composers import MemberComposer
from readings.duties import Duties
from readings.models import Reading

from . import rounds
from .mails import reminders as mails
from .models import Occasion, Round

logger = logging.getLogger(__name__)

# Whoever has just planned a date, or taken one, gets this long before being reminded of it.
GRACE = timedelta(days=1)
# An announcement this close to the meeting is also the mail on the day.
FRESH_ANNOUNCEMENT = timedelta(hours=12)
ROUNDS_AT_ONCE = 10

COMPOSERS: dict[str, MemberComposer] = {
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
    for start in range(0, len(due), ROUNDS_AT_ONCE):
        _try_to_queue(due[start : start + ROUNDS_AT_ONCE])


def forget_past_rounds() -> None:
    Round.objects.filter(moment__lt=timezone.now()).delete()


def _try_to_queue(batch: list[Round]) -> None:
    try:
        _queue(batch)
    except Exception:
        if len(batch) == 1:
            logger.exception("Could not queue reminders for reading %s", batch[0].reading_id)
            return
        for round_ in batch:
            _try_to_queue([round_])


def _queue(batch: list[Round]) -> None:
    """All the reading is done first, so that the write lock is held only for the inserts."""
    recorded = Round.objects.filter(reading__in=[round_.reading_id for round_ in batch])
    done = {round_.identity for round_ in recorded}
    batch = [round_ for round_ in batch if round_.identity not in done]
    readings = Reading.objects.select_related("group").in_bulk([r.reading_id for r in batch])
    groups = {reading.group_id for reading in readings.values()}
    # A mail that is queued and then declined would use up its key.
    members = list(Member.objects.current().filter(group__in=groups, user__email__isnull=False))
    duties = Duties(readings.values(), members)
    owing = defaultdict(list)
    for each in standings(readings.values(), members):
        if each.state == State.OPEN:
            owing[each.reading.pk, str(each.step), each.due].append(each.member)
    recipients: list[list[Member]] = []
    for round_ in batch:
        round_.reading = readings[round_.reading_id]
        if _announcement_stands_in(round_):
            recipients.append([])
        elif round_.step:
            recipients.append(owing[round_.reading_id, round_.occasion, round_.moment])
        else:
            recipients.append([each for each in members if _concerns(round_, each, duties)])
    with transaction.atomic():
        for round_, its_recipients in zip(batch, recipients, strict=True):
            _notify(round_, its_recipients)
        Round.objects.bulk_create(batch)


def _announcement_stands_in(round_: Round) -> bool:
    reading = round_.reading
    if reading.announced_at is None:
        return False
    if round_.step:
        # Once duties have changed, someone may owe a step that their announcement left out.
        notice = timedelta() if round_.duties_version else reading.group.reminder_notice
    elif round_.occasion == Occasion.NO_SUMMARY:
        notice = rounds.NO_SUMMARY_NOTICE
    elif round_.occasion == Occasion.MEETING_DAY:
        notice = FRESH_ANNOUNCEMENT
    else:
        return False
    return reading.announced_at > round_.moment - notice


def _concerns(round_: Round, member: Member, duties: Duties) -> bool:
    if member.group_id != round_.reading.group_id:
        return False
    if round_.leader_id:
        return member.pk == round_.leader_id
    if round_.occasion == Occasion.NO_LEADER:
        return member.is_admin
    return not duties.is_absent(round_.reading, member)


def _notify(round_: Round, members: list[Member]) -> None:
    reading, step = round_.reading, round_.step
    # The key holds the day alone, so that a move of half an hour brings no second reminder.
    day = round_.moment.astimezone(reading.group.zone).date()
    common: dict[str, Any] = {
        "key": f"{round_.occasion}:{reading.pk}:{day}",
        "expires_at": round_.moment,
        "reading_id": reading.pk,
    }
    notify(members=members, composer=COMPOSERS[round_.occasion], send_at=_send_at(round_), **common)
    if members and step and round_.moment == reading.due(step):
        notify_chat(group=reading.group, composer=mails.deadline_notice, step=step, **common)


def _send_at(round_: Round) -> datetime | None:
    if round_.occasion not in (Occasion.NO_LEADER, Occasion.NO_PAPER):
        return None
    now = timezone.now()
    return now + min(GRACE, (round_.moment - now) / 2)
