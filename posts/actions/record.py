"""What publishing and deleting a post mean for the record of its week."""

from datetime import datetime

from readinggroup.groups.models import Member, Step
from readings.record import complete_step, take_back_step

from ..models import Post


def record_publishing(post: Post, *, at: datetime) -> None:
    if post.reading and post.published_at and post.kind in Step.values:
        complete_step(post.reading, post.author, Step(post.kind), at=at)


def record_deleting(post: Post, *, by: Member) -> None:
    if post.reading and post.kind in Step.values:
        others = post.reading.posts.published().filter(author=post.author, kind=post.kind)
        if not others.exists():
            take_back_step(post.reading, post.author, Step(post.kind), by=by)
