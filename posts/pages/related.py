"""Who reads which related paper for a reading."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.safestring import SafeString

from posts.models import Kind
from readinggroup.addresses import labelled
from readinggroup.groups.models import Step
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
    is_being_looked_up: bool
    readers: tuple[Reader, ...]
    commentaries: tuple[int, ...]
    read_before: datetime | None
    own_claim_id: int | None
    can_be_joined: bool


@dataclass(frozen=True)
class RelatedPapers:
    papers: list[Related]
    viewer: Viewer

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

        return list(fragments("pages/_related.html", self.viewer, self.papers, load).values())


def takes_claims(reading: Reading) -> bool:
    is_open = reading.is_announced and reading.is_coming and not reading.group.archived_at
    return is_open and Step.CLAIM in reading.steps


def related_papers(reading: Reading, cards: Sequence[Card], viewer: Viewer) -> RelatedPapers:
    """From claims, and from commentaries too, since each holds its own paper."""
    readers: dict[int, dict[int, Reader]] = defaultdict(dict)
    claims = Claim.objects.visible_to(viewer).filter(reading=reading).order_by("pk")
    for paper_id, *reader in claims.values_list("paper", "member", "member__name", "pk", "html"):
        readers[paper_id][reader[0]] = Reader._make(reader)  # type: ignore[index]

    commentaries = defaultdict(list)
    focus_ids = {paper.pk for paper in reading.papers}
    for card in cards:
        if card.kind == Kind.COMMENTARY and card.paper_id and card.paper_id not in focus_ids:
            commentaries[card.paper_id].append(card.pk)
            author = Reader(card.author_id, card.author_name)
            readers[card.paper_id].setdefault(author.pk, author)

    me = viewer.member
    can_claim = me is not None and takes_claims(reading)
    read_before = _last_read(list(readers), reading) if me else {}
    papers = Paper.objects.only("version", "title", "look_up_at", "failed_look_ups")
    found = []
    for paper in papers.filter(pk__in=list(readers)).order_by("pk"):
        own = readers[paper.pk].get(me.pk) if me else None
        found.append(
            Related(
                pk=paper.pk,
                version=paper.version,
                title=paper.title,
                is_being_looked_up=paper.is_being_looked_up,
                readers=tuple(readers[paper.pk].values()),
                commentaries=tuple(commentaries[paper.pk]),
                read_before=read_before.get(paper.pk),
                own_claim_id=own.claim_id if own and can_claim else None,
                can_be_joined=can_claim and not own,
            )
        )
    return RelatedPapers(found, viewer)


def _last_read(paper_ids: list[int], reading: Reading) -> dict[int, datetime]:
    earlier = {
        "paper__in": paper_ids,
        "reading__meets_at__lt": reading.meets_at,
        "reading__status": Reading.Status.ANNOUNCED,
    }
    claimed = Claim.objects.filter(**earlier).values_list("paper", "reading__meets_at")
    in_focus = (
        FocusPaper.objects.filter(**earlier).values_list("paper", "reading__meets_at").order_by()
    )
    return dict(sorted(claimed.union(in_focus, all=True)))
