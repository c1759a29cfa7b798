"""Time the reminder sweep and the outbox on a throw-away site of many groups.

python -m benchmarks.reminders [--groups 1000] [--members 20] [--weeks 30]
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from datetime import timedelta

import django


def fill(groups: int, members: int, weeks: int) -> None:
    """Each group has a past, posts from today, and claims that are due in 13 hours."""
    from django.utils import timezone

    from posts.models import Post
    from posts.progress.models import Circulated
    from readinggroup.groups.models import Group, Member
    from readings.models import Reading

    now, day = timezone.now(), timedelta(days=1)
    joined = {"invited_at": now, "takes_part_from": now - 999 * day}
    meetings = [now + timedelta(hours=13) + 3 * day - 7 * day * week for week in range(weeks)]
    for n in range(groups):
        group = Group.objects.create(slug=f"g{n}", name=f"Group {n}")
        people = Member.objects.bulk_create(
            Member(group=group, name=f"Member {m}", email=f"{m}@g{n}.example", **joined)
            for m in range(members)
        )
        Reading.objects.bulk_create(
            Reading(
                group=group,
                title="Counting sheep",
                status=Reading.Status.ANNOUNCED,
                needs_leader=False,
                announced_at=meets_at - 6 * day,
                meets_at=meets_at,
                claim_due=meets_at - 3 * day,
                commentary_due=meets_at - day,
                reflection_due=meets_at + 2 * day,
            )
            for meets_at in meetings
        )
        notes = [
            Post(group=group, author=each, kind="note", published_at=now) for each in people[:5]
        ]
        Circulated.objects.bulk_create(Circulated(post=p) for p in Post.objects.bulk_create(notes))


def report(name: str, work: Callable[[], object], runs: int = 1) -> None:
    clock, cpu = [], []
    for _ in range(runs):
        started = time.perf_counter(), time.process_time()
        work()
        clock.append(time.perf_counter() - started[0])
        cpu.append(time.process_time() - started[1])
    print(f"{name:<34}{statistics.median(clock):8.3f} s{statistics.median(cpu):8.3f} s of CPU")


def measure(groups: int, members: int, weeks: int) -> None:
    from django.core.management import call_command
    from django.db import transaction

    from posts.progress.tasks import remind_due
    from readinggroup.groups.models import Group
    from readinggroup.outbox.delivery import deliver
    from readinggroup.outbox.models import Message, Status

    call_command("migrate", verbosity=0)
    with transaction.atomic():
        fill(groups, members, weeks)
    report("Idle reminder sweep", remind_due, runs=9)
    report("Idle outbox sweep", deliver, runs=9)
    Group.objects.update(reminder_hours=14)
    report(f"Queueing {groups * members:,} reminders", remind_due)
    assert Message.objects.count() == groups * members
    report("Idle reminder sweep, afterwards", remind_due, runs=9)
    report("Composing and recording mail", lambda: deliver(seconds=3))
    print(f"Mails in that time: {Message.objects.filter(status=Status.SENT).count()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=1000)
    parser.add_argument("--members", type=int, default=20)
    parser.add_argument("--weeks", type=int, default=30)
    sizes = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(
            DJANGO_SETTINGS_MODULE="readinggroup.settings",
            READINGGROUP_DATA_DIR=folder,
            CELERY_BROKER_URL="memory://",
            EMAIL_URL="memorymail://",
        )
        django.setup()
        measure(**sizes)


if __name__ == "__main__":
    main()
