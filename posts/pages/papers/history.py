"""When the group read a paper, who read it, and what they wrote."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, FocusPaper, Reading
from readings.papers.models import Paper, PaperQuerySet

from ...models import Post

_HELD = ~Q(reading__status=Reading.Status.CANCELLED)


@dataclass
class Occasion:
    """One reading at which a paper came up."""

    reading: Reading
    is_focus: bool = False
    readers: list[Member] = field(default_factory=list)

    @property
    def is_coming(self) -> bool:
        return self.reading.day_ends_at >= timezone.now()


def papers_read(viewer: Viewer) -> PaperQuerySet:
    """Not those that were only suggested, or whose one claim was withdrawn."""
    this = Q(paper=OuterRef("pk"))
    return Paper.objects.visible_to(viewer).filter(
        Exists(FocusPaper.objects.filter(this, _HELD))
        | Exists(Claim.objects.filter(this))
        | Exists(Post.objects.visible_to(viewer).filter(this))
    )


def with_occasions(papers: Iterable[Paper], viewer: Viewer) -> list[tuple[Paper, list[Occasion]]]:
    """Each paper with its occasions, latest first, in a fixed number of queries."""
    papers = list(papers)
    these = Q(paper__in=papers)
    focus = list(FocusPaper.objects.filter(these, _HELD).values_list("paper", "reading"))
    claims = Claim.objects.visible_to(viewer).filter(these).order_by("created_at")
    posts = Post.objects.visible_to(viewer).filter(these, reading__isnull=False).order_by("pk")
    read = dict.fromkeys(
        [
            *claims.values_list("paper", "reading", "member"),
            *posts.values_list("paper", "reading", "author"),
        ]
    )
    readings = Reading.objects.visible_to(viewer).only("group", "meets_at", "status")
    by_id = readings.in_bulk({row[1] for row in [*focus, *read]})
    members = viewer.group.members.in_bulk({member for _, _, member in read})

    occasions: defaultdict[int, dict[int, Occasion]] = defaultdict(dict)
    for paper, reading in focus:
        occasions[paper][reading] = Occasion(by_id[reading], is_focus=True)
    for paper, reading, member in read:
        occasion = occasions[paper].setdefault(reading, Occasion(by_id[reading]))
        occasion.readers.append(members[member])
    return [
        (
            paper,
            sorted(occasions[paper.pk].values(), key=lambda o: o.reading.meets_at, reverse=True),
        )
        for paper in papers
    ]
