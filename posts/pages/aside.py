"""Beside this week: the meetings to come, the last one, and the pinned notes."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from posts.models import Post, PostQuerySet
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import Reading, ReadingQuerySet, may_add_readings

from .fragments import Context, fragment

LATER_SHOWN = 4
PINNED_SHOWN = 10
# All that a line about a reading shows.
LINE = (
    *("pk", "leader", "leader__name", "needs_leader", "meets_at", "status", "cancel_reason"),
    *("format", "title", "speaker", "focus__paper", "focus__paper__version"),
)


def aside(reading: Reading, viewer: Viewer) -> str:
    me = viewer.member
    lines = _lines(viewer, reading.pk, reading.meets_at)
    later = [line for line in lines if line.meets_at >= reading.meets_at]
    last = [line for line in lines if line.meets_at < reading.meets_at]
    counts = dict(_post_counts(viewer, last[0].pk)) if last else {}
    pinned = pinned_posts(viewer)
    own = {
        "my_id": me.pk if me and any(line.leader == me.pk for line in later) else None,
        "can_act": me is not None and not viewer.group.archived_at,
        "can_announce": bool(me and may_add_readings(me) and reading.is_coming),
    }

    def load() -> Context:
        readings = Reading.objects.visible_to(viewer).select_related("leader").with_papers()
        return {
            **own,
            "later": _later(readings, reading.pk, reading.meets_at),
            "last": _last(readings, reading.meets_at).first(),
            "last_counts": counts,
            "pinned": pinned,
        }

    pins = [(post.pk, post.version, str(post)) for post in pinned]
    facts = repr((later, last, counts, pins, own))
    return fragment("pages/_aside.html", viewer, facts, load)


@prepared
def pinned_posts(viewer: Viewer) -> PostQuerySet:
    pinned = Post.objects.visible_to(viewer).filter(is_pinned=True).defer("text", "html")
    return pinned.order_by("-published_at")[:PINNED_SHOWN]


def _later(readings: ReadingQuerySet, pk: int, meets_at: datetime) -> ReadingQuerySet:
    later = readings.filter(meets_at__gte=meets_at).exclude(pk=pk)
    return later.order_by("meets_at", "pk")[:LATER_SHOWN]


def _last(readings: ReadingQuerySet, meets_at: datetime) -> ReadingQuerySet:
    return readings.announced().filter(meets_at__lt=meets_at).order_by("-meets_at", "-pk")[:1]


@prepared
def _lines(viewer: Viewer, pk: int, meets_at: datetime) -> QuerySet[Reading, Any]:
    readings = Reading.objects.visible_to(viewer)
    later, last = _later(readings, pk, meets_at), _last(readings, meets_at)
    shown = Reading.objects.filter(Q(pk__in=later.values("pk")) | Q(pk__in=last.values("pk")))
    return shown.order_by("pk", "focus").values_list(*LINE, named=True)


@prepared
def _post_counts(viewer: Viewer, reading_id: int) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer).filter(reading=reading_id)
    return posts.values_list("kind").annotate(Count("pk")).order_by("kind")
