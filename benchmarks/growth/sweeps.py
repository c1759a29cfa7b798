"""The periodic tasks, and a site of many groups for them to sweep."""

from datetime import timedelta

from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from posts.models import Kind, Post
from readinggroup.accounts.models import User
from readinggroup.groups.models import Group, Member
from readinggroup.outbox.models import Message
from readinggroup.settings.sweeps import SWEEP_SECONDS
from readings.models import FocusPaper, Reading
from readings.papers.models import Paper

from .inside import Cost, cost_of

MEMBERS, WEEKS, FRESH_POSTS = 20, 30, 5
DAY = timedelta(days=1)


def tasks() -> dict[str, bool]:
    """Each task, and whether it is part of every sweep."""
    schedule = settings.CELERY_BEAT_SCHEDULE.values()
    return {entry["task"]: entry["schedule"] == SWEEP_SECONDS for entry in schedule}


def measure(task: str) -> Cost:
    return cost_of(import_string(task))


def analyse() -> None:
    """A PostgreSQL server would get round to this by itself."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")


@transaction.atomic
def fill(groups: int) -> None:
    """Each group has a past, posts from today, and claims that are due in 13 hours."""
    now = timezone.now()
    joined = {"invited_at": now, "takes_part_from": now - 999 * DAY}
    meetings = [now + timedelta(hours=13) + 3 * DAY - 7 * DAY * week for week in range(WEEKS)]
    for number in range(groups):
        group = Group.objects.create(slug=f"g{number}", name=f"Group {number}")
        users = User.objects.bulk_create(
            User(name=f"Member {n}", email=f"{n}@g{number}.invalid") for n in range(MEMBERS)
        )
        members = Member.objects.bulk_create(
            Member(group=group, user=user, name=user.name, email=user.email, **joined)
            for user in users
        )
        readings = Reading.objects.bulk_create(
            Reading(
                group=group,
                status=Reading.Status.ANNOUNCED,
                needs_leader=False,
                announced_at=meets_at - 6 * DAY,
                meets_at=meets_at,
                claim_due=meets_at - 3 * DAY,
                commentary_due=meets_at - DAY,
                reflection_due=meets_at + 2 * DAY,
            )
            for meets_at in meetings
        )
        papers = Paper.objects.bulk_create(
            Paper(group=group, title=f"Counting sheep, part {week}") for week in range(WEEKS)
        )
        FocusPaper.objects.bulk_create(
            FocusPaper(reading=reading, paper=paper)
            for reading, paper in zip(readings, papers, strict=True)
        )
        Post.objects.bulk_create(
            Post(group=group, author=each, kind=Kind.NOTE, published_at=now)
            for each in members[:FRESH_POSTS]
        )


def bring_reminders_due() -> int:
    Group.objects.update(reminder_hours=14)
    return Member.objects.count()


def reminders_queued() -> int:
    return Message.objects.filter(key__startswith="claim:").count()
