"""A published summary is put together for each viewer, from the parts that they may see."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import prefetch_related_objects

from posts.models import Kind, Post
from readinggroup.groups.viewer import Viewer
from readings.models import FocusPaper
from readings.papers.models import Paper

from .document import Document
from .models import Part, Section


def fill_in(posts: Iterable[Post], viewer: Viewer) -> None:
    """Give the summaries among these posts their whole `html` and `text`. Never save them."""
    summaries = [post for post in posts if post.kind == Kind.SUMMARY]
    if not summaries:
        return
    parts = parts_of(summaries, viewer)
    focus_papers: defaultdict[int | None, list[Paper]] = defaultdict(list)
    readings = [post.reading_id for post in summaries]
    for focus in FocusPaper.objects.filter(reading__in=readings).select_related("paper"):
        focus_papers[focus.reading_id].append(focus.paper)
    for post in summaries:
        document = Document(viewer.group, focus_papers[post.reading_id], parts[post.pk])
        post.html += document.html()
        post.text = f"{post.text}\n\n{document.markdown()}".strip()


def parts_of(summaries: list[Post], viewer: Viewer) -> defaultdict[int, list[Part]]:
    parts = Part.objects.in_group(viewer.group).filter(published_in__in=summaries)
    if viewer.member is None:
        parts = parts.exclude(section=Section.AWAITED)
    visible = [part for part in parts.with_quotes(viewer).order_by("position") if part.is_visible]
    prefetch_related_objects([p for p in visible if p.claim_id], "claim__member", "claim__paper")
    by_summary = defaultdict(list)
    for part in visible:
        by_summary[part.published_in_id or 0].append(part)
    return by_summary
