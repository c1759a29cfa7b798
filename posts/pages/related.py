"""Who reads which related paper for a reading."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.safestring import SafeString

from posts.models import Kind
from readinggroup.addresses import labelled
from readinggroup.groups.models import Step
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, FocusPaper, Reading
from readings.papers.matching import near_pairs
from readings.papers.models import Paper

from .cards import Card
from .fragments import Context, fragments


class Reader(NamedTuple):
    pk: int
    name: str
    claim_id: int | None = None
    remark: str = ""

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.name)


class Related(NamedTuple):
    pk: int
    version: int
    title: str
    differs_from: tuple[str, ...]
    is_being_looked_up: bool
    readers: tuple[Reader, ...]
    commentaries: tuple[int, ...]
    read_before: datetime | None
    own_claim_id: int | None
    can_be_joined: bool
    reading_id: int
    is_focus: bool

    def __str__(self) -> str:
        return self.title


@dataclass(frozen=True)
class RelatedPapers:
    claimed: list[Related]
    viewer: Viewer

    @cached_property
    def papers(self) -> list[Related]:
        """A focus paper is not a related one, though its readers are shown after those."""
        return [paper for paper in self.claimed if not paper.is_focus]

    @property
    def reader_count(self) -> int:
        return len({reader.pk for paper in self.papers for reader in paper.readers})

    @property
    def near_pairs(self) -> list[tuple[Related, Related]]:
        return near_pairs(self.papers)

    @property
    def html(self) -> list[SafeString]:
        def load(missing: list[Related]) -> dict[Related, Context]:
            papers = Paper.objects.in_bulk([each.pk for each in missing])
            return {r: {"related": r, "paper": papers[r.pk]} for r in missing if r.pk in papers}

        listed = sorted(self.claimed, key=lambda paper: paper.is_focus)
        return list(fragments("pages/_related.html", self.viewer, listed, load).values())


def takes_claims(reading: Reading) -> bool:
    is_open = reading.is_announced and reading.is_coming and not reading.group.archived_at
    return is_open and Step.CLAIM in reading.steps


def related_papers(reading: Reading, cards: Sequence[Card], viewer: Viewer) -> RelatedPapers:
    """From claims, and from commentaries too, since each holds its own paper."""
    readers: dict[int, dict[int, Reader]] = defaultdict(dict)
    for paper_id, *reader in _claims(viewer, reading.pk):
        readers[paper_id][reader[0]] = Reader(*reader)

    commentaries = defaultdict(list)
    focus_ids = {paper.pk for paper in reading.papers}
    for card in cards:
        if card.kind == Kind.COMMENTARY and card.paper_id and card.paper_id not in focus_ids:
            commentaries[card.paper_id].append(card.pk)
            author = Reader(card.author_id, card.author_name)
            readers[card.paper_id].setdefault(author.pk, author)

    me = viewer.member
    can_claim = me is not None and takes_claims(reading)
    found = []
    for paper in _papers(tuple(readers), reading.meets_at):
        read_at = [at for at in (paper.claimed_at, paper.in_focus_at) if at]
        own = readers[paper.pk].get(me.pk) if me else None
        found.append(
            Related(
                pk=paper.pk,
                version=paper.version,
                title=paper.title,
                differs_from=tuple(paper.differs_from),
                is_being_looked_up=paper.is_being_looked_up,
                readers=tuple(readers[paper.pk].values()),
                commentaries=tuple(commentaries[paper.pk]),
                read_before=max(read_at) if me and read_at else None,
                own_claim_id=own.claim_id if own and can_claim else None,
                can_be_joined=can_claim and not own,
                reading_id=reading.pk,
                is_focus=paper.pk in focus_ids,
            )
        )
    return RelatedPapers(found, viewer)


@prepared
def _claims(viewer: Viewer, reading_id: int) -> QuerySet[Claim, Any]:
    claims = Claim.objects.visible_to(viewer).filter(reading=reading_id).order_by("pk")
    return claims.values_list("paper", "member", "member__name", "pk", "html")


@prepared
def _papers(ids: tuple[int, ...], before: datetime) -> QuerySet[Paper, Any]:
    """Each with the last earlier meeting for which it was claimed, or was in focus."""

    def last_of(uses: QuerySet[Claim] | QuerySet[FocusPaper]) -> Subquery:
        earlier = uses.filter(
            paper=OuterRef("pk"),
            reading__meets_at__lt=before,
            reading__status=Reading.Status.ANNOUNCED,
        )
        return Subquery(earlier.order_by("-reading__meets_at").values("reading__meets_at")[:1])

    papers = Paper.objects.filter(pk__in=ids).order_by("pk")
    columns = ("version", "title", "differs_from", "look_up_at", "failed_look_ups")
    return papers.only(*columns).annotate(
        claimed_at=last_of(Claim.objects.all()), in_focus_at=last_of(FocusPaper.objects.all())
    )
