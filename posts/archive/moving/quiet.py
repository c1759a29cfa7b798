"""The old site has sent whatever was due. The new one must not send it to the first to sign in."""

from django.utils import timezone

from posts.progress.models import Circulated, Round
from posts.progress.new_posts import STILL_NEWS
from posts.progress.rounds import due_rounds
from posts.summary.models import Readiness
from posts.summary.week import Week
from readinggroup.groups.models import Group
from readinggroup.groups.viewer import Viewer
from readings.models import Reading


def pass_over_due_mail(group: Group) -> None:
    now = timezone.now()
    recent = group.posts.filter(published_at__gt=now - STILL_NEWS).values_list("pk", flat=True)
    Circulated.objects.bulk_create([Circulated(post_id=pk) for pk in recent], ignore_conflicts=True)

    readings = Reading.objects.in_group(group)
    ours = set(readings.values_list("pk", flat=True))
    Round.objects.bulk_create(each for each in due_rounds() if each.reading_id in ours)
    Readiness.objects.bulk_create(
        Readiness(reading=reading, ready_at=now)
        for reading in readings.announced().coming()
        if reading.commentary_due <= now
        or (reading.posts.exists() and not Week(reading, Viewer(group)).owing)
    )
