"""Who is told of what. Each function runs inside the transaction that made the change."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify, notify_chat
from readinggroup.groups.notifications.composers import MemberComposer
from readinggroup.outbox.composers import Composer
from readings import dates
from readings.models import Reading
from readings.record import Change

from . import chats, mails


def tell_of_changes(
    actor: Member,
    reading: Reading,
    before: Reading,
    changes: Sequence[Change],
    *,
    new_paper: bool = False,
) -> None:
    """At most one notice to the group for each save, and none about a meeting that is past."""
    if reading.is_coming:
        _tell_of_meeting(actor, reading, before, new_paper=new_paper)
    # A notice to the group gives each reader their deadlines.
    if reading.notices == before.notices:
        tell_of_deadlines(reading, [each for each in changes if _is_news(each)])


def _tell_of_meeting(actor: Member, reading: Reading, before: Reading, *, new_paper: bool) -> None:
    if reading.is_cancelled:
        if not before.is_cancelled:
            _tell_of_cancellation(actor, reading)
    elif reading.is_announced and (reading.announcement_owed or new_paper):
        send_announcement(reading)
    elif before.is_cancelled:
        if reading.notices:
            _tell_group(reading, mails.restoration, chats.restoration)
    elif reading.is_announced and _time_and_place(reading) != _time_and_place(before):
        _tell_group(reading, mails.change, chats.change)
    elif before.pk and (reading.leader_id, reading.day) != (before.leader_id, before.day):
        _tell_leader(actor, reading)


def _is_news(change: Change) -> bool:
    old, new = change.old, change.new
    is_different = new.due != old.due or not old.is_owed
    return new.is_owed and is_different and not (change.is_waived or dates.has_passed(new.due))


def tell_of_deadlines(reading: Reading, changes: Sequence[Change]) -> None:
    steps, members = defaultdict(list), defaultdict(list)
    for change in changes:
        steps[change.member].append(change.step)
    for member, own_steps in steps.items():
        members[tuple(own_steps)].append(member)
    for their_steps, told in members.items():
        notify(
            members=told,
            key=f"deadline:{reading.uid}:{reading.pk}:{reading.sequence}",
            composer=mails.deadline_change,
            expires_at=timezone.now() + dates.WEEK,
            reading_id=reading.pk,
            steps=their_steps,
        )


def tell_of_swap(one: Reading, other: Reading) -> None:
    """One notice, about whichever meeting now comes first. It also says where the other is."""
    sooner, later = sorted([one, other], key=lambda reading: reading.meets_at)
    _tell_group(sooner, mails.swap, chats.swap, other_id=later.pk)


def send_announcement(reading: Reading) -> None:
    """A bare link is no title, so the announcement waits until every paper has one."""
    reading.announcement_owed = not all(paper.title for paper in reading.papers)
    if not reading.announcement_owed:
        if not reading.notices:
            reading.announced_at = timezone.now()
        _tell_group(reading, mails.announcement, chats.announcement)
    reading.save(update_fields=["announcement_owed", "announced_at"])


def _tell_leader(actor: Member, reading: Reading, composer: MemberComposer = mails.leading) -> None:
    """Tell the leader of something that another did to their date."""
    if reading.leader and reading.leader != actor:
        notify(
            members=[reading.leader],
            key=f"leading:{reading.uid}:{reading.sequence}",
            composer=composer,
            expires_at=reading.meets_at,
            reading_id=reading.pk,
            notice=reading.notices,
        )


def _tell_of_cancellation(actor: Member, reading: Reading) -> None:
    # People turn up to a meeting in their calendar, whether or not it was announced.
    is_soon = reading.meets_at - timezone.now() <= dates.WEEK
    if reading.announced_at or reading.notices or is_soon:
        _tell_group(reading, mails.cancellation, chats.cancellation)
    else:
        _tell_leader(actor, reading, mails.cancellation)


def _tell_group(reading: Reading, mail: MemberComposer, chat: Composer, **more: object) -> None:
    reading.notices += 1
    reading.save(update_fields=["notices"])
    group, key = reading.group, f"reading:{reading.uid}:{reading.pk}:{reading.notices}"
    about: dict[str, Any] = {"reading_id": reading.pk, "notice": reading.notices, **more}
    # The composers decline once the meeting is past, wherever it has been moved to by then.
    expires_at = reading.meets_at + dates.WEEK
    notify(
        members=group.members.reachable(), key=key, composer=mail, expires_at=expires_at, **about
    )
    notify_chat(group=group, key=key, composer=chat, expires_at=expires_at, **about)


def _time_and_place(reading: Reading) -> tuple[object, ...]:
    return reading.meets_at, reading.place, reading.call_url
