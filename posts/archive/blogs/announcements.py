"""Turns an imported announcement into the reading that it announced."""

import re
from collections.abc import Mapping
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from posts.actions.record import record_publishing
from posts.models import Kind, Post
from readinggroup.groups.models import Member, Mode
from readinggroup.groups.viewer import Viewer, authorise
from readinggroup.search import index
from readings import dates
from readings.actions import PaperSource, announce_reading
from readings.models import Reading

POSTS_OFFERED_FOR = timedelta(days=21)
MOST_POSTS_OFFERED = 200
REFLECTIONS_COME_WITHIN = timedelta(days=3)

_SUMMARY = re.compile(r"\b(?:summary|overview)\b", re.IGNORECASE)
_AFTERWARDS = re.compile(r"\b(?:post[- ]?meeting|reflection)", re.IGNORECASE)


def loose_posts(viewer: Viewer) -> QuerySet[Post]:
    """Imported posts that belong to no reading yet."""
    return Post.objects.visible_to(viewer).filter(reading=None).exclude(import_key="")


def posts_after(announcement: Post, viewer: Viewer) -> list[Post]:
    start = announcement.published_at or timezone.now()
    posts = loose_posts(viewer).filter(published_at__range=(start, start + POSTS_OFFERED_FOR))
    posts = posts.exclude(pk=announcement.pk).select_related("author")
    return list(posts.order_by("published_at", "pk")[:MOST_POSTS_OFFERED])


def likely_meeting(announcement: Post) -> datetime:
    """The group's usual hour, on its usual day, at least a full day after the announcement."""
    group = announcement.group
    soonest = (announcement.published_at or timezone.now()) + timedelta(days=1)
    return dates.at(dates.usual_day(group, soonest), group.hour, group.zone)


def likely_kind(post: Post, meets_at: datetime) -> Kind | None:
    """A first guess from a post's title and date, for the admin to correct."""
    written = post.published_at or meets_at
    if _AFTERWARDS.search(post.title):
        return Kind.REFLECTION if meets_at <= written < meets_at + REFLECTIONS_COME_WITHIN else None
    if written > meets_at:
        return None
    return Kind.SUMMARY if _SUMMARY.search(post.title) else Kind.COMMENTARY


def make_reading(
    *,
    actor: Member,
    announcement: Post,
    paper: PaperSource,
    meets_at: datetime,
    kinds: Mapping[Post, str],
) -> Reading:
    """Record the meeting and attach the posts. The announcement stays, as a note on the reading."""
    authorise(actor, announcement, *kinds, admin=True)
    if meets_at > timezone.now():
        message = _("Give a date in the past. A meeting still to come is announced as usual.")
        raise ValidationError({"meets_at": message})
    if list(kinds.values()).count(Kind.SUMMARY) > 1:
        raise ValidationError(_("A reading has one summary. Choose another kind for the others."))
    kinds = {**kinds, announcement: Kind.NOTE}
    leader = None if announcement.author.removed_at else announcement.author
    with transaction.atomic():
        loose = loose_posts(Viewer.of(actor)).filter(pk__in=[post.pk for post in kinds])
        posts = list(loose.select_for_update())
        if len(posts) < len(kinds):
            raise ValidationError(_("One of these posts now has a reading. Open this page again."))
        # Nobody here was asked for these steps, so nobody can have missed them.
        reading = announce_reading(
            actor=actor,
            papers=[paper],
            meets_at=meets_at,
            leader=leader,
            place="",
            call_url="",
            claim_mode=Mode.OFF,
            commentary_mode=Mode.OPTIONAL,
            reflection_mode=Mode.OPTIONAL,
        )
        # It says no more to the public than its announcement did.
        reading.audience = announcement.audience
        reading.save(update_fields=["audience"])
        for post in posts:
            post.reading, post.kind, post.version = reading, kinds[post], post.version + 1
            record_publishing(post, at=post.published_at or meets_at)
        Post.objects.bulk_update(posts, ["reading", "kind", "version"])
        index.put(*(post.search_document() for post in posts))
    return reading
