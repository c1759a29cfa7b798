"""Telling the leader that the draft is ready, and the group's chat that the summary is out."""

from posts.models import Post
from readinggroup.groups.notifications.actions import notify, notify_chat
from readings.models import Reading

from .mails import draft_ready, summary_published


def tell_leader(reading: Reading) -> None:
    """While a reading has yet to find its leader, the admins stand in."""
    members = reading.group.members.current()
    if reading.leader_id:
        members = members.filter(pk=reading.leader_id)
    else:
        members = members.filter(is_admin=True) if reading.needs_leader else members.none()
    notify(
        members=members,
        key=f"draft-ready:{reading.pk}",
        composer=draft_ready,
        expires_at=reading.day_ends_at,
        reading_id=reading.pk,
    )


def tell_chat(summary: Post, reading: Reading) -> None:
    notify_chat(
        group=summary.group,
        key=f"summary:{reading.pk}",
        composer=summary_published,
        expires_at=reading.day_ends_at,
        post_id=summary.pk,
    )
