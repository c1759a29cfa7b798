"""When the group read a paper, who read it, and what they wrote."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from django.db.models import Exists, OuterRef, Q, Subquery, Value
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, FocusPaper, Reading
from readings.papers.models import Paper, PaperQuerySet

from ...models import Post

_HELD = ~Q(reading__status=Reading.Status.CANCELLED)
_NEVER = Value(datetime(1000, 1, 1, tzinfo=UTC))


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
        Exists(Claim.objects.filter(this))  # First, since it settles most papers.
        | Exists(FocusPaper.objects.filter(this, _HELD))
        | Exists(Post.objects.visible_to(viewer).filter(this))
    )


def last_read_first(papers: PaperQuerySet, viewer: Viewer, needed: int | None) -> PaperQuerySet:
    """Given how many are needed, it leaves out papers that are too old to be among those."""
    claims, focus = Claim.objects.all(), FocusPaper.objects.filter(_HELD).order_by()
    if needed and (since := _date_reached_by(needed, papers, viewer)):
        lately = Q(reading__group=viewer.group, reading__meets_at__gte=since)
        ids = claims.filter(lately).values("paper").union(focus.filter(lately).values("paper"))
        papers = papers.filter(pk__in=ids)
    dates = (
        rows.filter(paper=OuterRef("pk")).order_by("-reading__meets_at").values("reading__meets_at")
        for rows in (claims, focus)
    )
    last = Greatest(*(Coalesce(Subquery(each[:1]), _NEVER) for each in dates))
    return papers.order_by(last.desc(), "-pk")


def _date_reached_by(count: int, papers: PaperQuerySet, viewer: Viewer) -> datetime | None:
    """A date since which at least that many of the papers have been claimed."""
    another = Claim.objects.filter(paper=OuterRef("paper"), pk__gt=OuterRef("pk"))
    one_for_each = Claim.objects.filter(
        Exists(papers.filter(pk=OuterRef("paper"))), ~Exists(another), reading__group=viewer.group
    )
    dates = one_for_each.order_by("-reading__meets_at").values_list("reading__meets_at", flat=True)
    return dates[count - 1 :].first()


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
