"""What the meeting looks at. It comes from the posts, so it owes nothing to the leader's draft."""

from collections import defaultdict
from dataclasses import dataclass

from django.utils.safestring import SafeString

from posts.models import Kind, Post

from .document import render_quotes
from .models import Mark
from .week import Week


@dataclass(frozen=True)
class Topic:
    post: Post
    questions: SafeString | None
    marked_by: list[str]


def topics(week: Week) -> list[Topic]:
    """Posts that were marked or that ask something, the most marked first."""
    quotes = {part.quotes[0].post: part.quotes[0] for part in week.questions()}
    render_quotes(quotes.values())
    posts = Post.objects.visible_to(week.viewer).filter(reading=week.reading)
    marks = Mark.objects.filter(post__in=posts.exclude(kind=Kind.SUMMARY), member__removed_at=None)
    marked_by = defaultdict(list)
    for mark in marks.select_related("member", "post__author", "post__paper").order_by("pk"):
        mark.post.group = week.viewer.group
        marked_by[mark.post].append(mark.member.name)
    found = [
        Topic(post, quotes[post].body if post in quotes else None, marked_by[post])
        for post in dict.fromkeys([*quotes, *marked_by])
    ]
    return sorted(found, key=lambda topic: -len(topic.marked_by))
