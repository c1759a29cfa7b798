"""Telling members of other people's posts, at once or in a daily digest."""

import logging
from collections import defaultdict
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from posts.models import Post
from posts.summary.published import fill_in_summaries
from readinggroup.addresses import absolute
from readinggroup.groups.models import Group, Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.notifications.unsubscribe import POSTS
from readinggroup.groups.viewer import Viewer
from readinggroup.markup import plain_text
from readinggroup.outbox.messages import Mail

from .models import Circulated

logger = logging.getLogger(__name__)

STILL_NEWS = timedelta(days=2)
DIGEST_CLOSES = time(7)
# A post stamped just before the digest closes may be committed just after.
DIGEST_DELAY = timedelta(minutes=5)
DIGEST_POSTS = 30
OPENING_LENGTH = 280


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
        closes = _digest_closes(group, day)
        notify(
            members=readers(Member.PostMail.DAILY, authors),
            key=f"digest:{day}",
            composer=digest,
            send_at=closes + DIGEST_DELAY,
            expires_at=closes + STILL_NEWS,
            day=day.isoformat(),
        )
    Circulated.objects.bulk_create([Circulated(post=post) for post in posts], ignore_conflicts=True)


def _digest_closes(group: Group, day: date) -> datetime:
    return datetime.combine(day, DIGEST_CLOSES, group.zone)


def _digest_day(group: Group, published_at: datetime) -> date:
    day = published_at.astimezone(group.zone).date()
    return day if published_at < _digest_closes(group, day) else day + timedelta(days=1)


def _news_for(member: Member) -> QuerySet[Post]:
    posts = Post.objects.visible_to(Viewer.of(member)).filter(import_key="").exclude(author=member)
    return posts.select_related("author", "paper")


def new_post(member: Member, post_id: int) -> Mail | None:
    if member.post_mail == Member.PostMail.NEVER:
        return None
    post = _news_for(member).get(pk=post_id)
    fill_in_summaries([post], Viewer.of(member))
    context = {
        "post": post,
        "action_label": _("Read and reply"),
        "action_url": absolute(post.get_absolute_url()),
    }
    return Mail(str(post), "progress/mail/new_post", context, topic=POSTS)


def digest(member: Member, day: str) -> Mail | None:
    if member.post_mail == Member.PostMail.NEVER:
        return None
    group, last_day = member.group, date.fromisoformat(day)
    posts = _news_for(member).filter(
        published_at__gte=_digest_closes(group, last_day - timedelta(days=1)),
        published_at__lt=_digest_closes(group, last_day),
    )
    count = posts.count()
    if not count:
        return None
    shown = list(posts.order_by("published_at")[:DIGEST_POSTS])
    fill_in_summaries(shown, Viewer.of(member))
    subject = ngettext("%(count)d new post", "%(count)d new posts", count) % {"count": count}
    context = {
        "entries": [(post, _opening(post)) for post in shown],
        "more": count - len(shown),
        "action_label": ngettext("Read it", "Read them", count),
        "action_url": absolute(
            shown[0].get_absolute_url() if count == 1 else reverse("pages:posts", args=[group.slug])
        ),
    }
    return Mail(subject, "progress/mail/digest", context, topic=POSTS)


def _opening(post: Post) -> str:
    words = " ".join((post.takeaway or plain_text(post.html)).split())
    return Truncator(words).chars(OPENING_LENGTH)
