"""Telling members of other people's posts, at once or in a daily digest."""

import logging
from collections import defaultdict
from datetime import date, datetime, timedelta

from django.utils import timezone

from posts.models import Post
from readinggroup.groups.models import Group, Member
from readinggroup.groups.notifications.actions import notify

from .mails.new_posts import digest, digest_closes, new_post
from .models import Circulated

logger = logging.getLogger(__name__)

STILL_NEWS = timedelta(days=2)
# A post stamped just before the digest closes may be committed just after.
DIGEST_DELAY = timedelta(minutes=5)


def queue_post_mail() -> None:
    recent = Post.objects.published().filter(published_at__gt=timezone.now() - STILL_NEWS)
    new = recent.filter(import_key="", circulated=None).only("group", "author", "published_at")
    by_group = defaultdict(list)
    for post in new:
        by_group[post.group_id].append(post)
    for group_id, posts in by_group.items():
        try:
            _circulate(Group.objects.get(pk=group_id), posts)
        except Exception:
            logger.exception("Could not queue mail for the posts of group %s", group_id)


def forget_old_posts() -> None:
    Circulated.objects.filter(post__published_at__lt=timezone.now() - STILL_NEWS).delete()


def _circulate(group: Group, posts: list[Post]) -> None:
    """The posts are recorded last, so a crash midway only has the sweep repeat some keys."""
    members = list(group.members.reachable())

    def readers(choice: str, authors: set[int]) -> list[Member]:
        return [each for each in members if each.post_mail == choice and authors != {each.pk}]

    authors_by_day = defaultdict(set)
    for post in posts:
        assert post.published_at
        authors_by_day[_digest_day(group, post.published_at)].add(post.author_id)
        notify(
            members=readers(Member.PostMail.AT_ONCE, {post.author_id}),
            key=f"post:{post.pk}",
            composer=new_post,
            expires_at=post.published_at + STILL_NEWS,
            post_id=post.pk,
        )
    for day, authors in authors_by_day.items():
        closes = digest_closes(group, day)
        notify(
            members=readers(Member.PostMail.DAILY, authors),
            key=f"digest:{day}",
            composer=digest,
            send_at=closes + DIGEST_DELAY,
            expires_at=closes + STILL_NEWS,
            day=day.isoformat(),
        )
    Circulated.objects.bulk_create([Circulated(post=post) for post in posts], ignore_conflicts=True)


def _digest_day(group: Group, published_at: datetime) -> date:
    day = published_at.astimezone(group.zone).date()
    return day if published_at < digest_closes(group, day) else day + timedelta(days=1)
