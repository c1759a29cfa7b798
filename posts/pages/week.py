"""One reading as one viewer sees it: its posts, its papers, and what is theirs to do."""

from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.safestring import SafeString

from posts.models import Kind, Post, awaiting_commentary
from posts.standing import LATE_REFLECTIONS_OFFERED, Standing, standings
from posts.summary.models import Mark
from readinggroup.groups.models import Step
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readings.dates import start_of_today
from readings.models import Extension, FocusPaper, Reading, ReadingQuerySet

from .cards import Card, card_rows, render_cards
from .fragments import facts_of, fragment
from .related import RelatedPapers, related_papers, takes_claims
from .timeline import timeline

KINDS = Kind.values
MOST_OTHERS_OPEN = 6


class WeekPage:
    def __init__(self, reading: Reading, viewer: Viewer, *, with_other_readings: bool) -> None:
        load_papers(reading)
        self.reading, self.viewer = reading, viewer
        self.with_other_readings = with_other_readings
        # Nobody can act in an archived group.
        self.actor = None if viewer.group.archived_at else viewer.member
        self.is_mine_to_run = reading.is_run_by(self.actor)

    def heading(self) -> str:
        reading = self.reading
        papers = [(paper.pk, paper.version, paper.is_being_looked_up) for paper in reading.papers]
        state = str(reading.leader), reading.is_coming, self.is_mine_to_run
        context = {"reading": reading, "is_mine_to_run": self.is_mine_to_run}
        facts = *facts_of(reading), *papers, state
        return fragment("pages/_reading_heading.html", self.viewer, facts, lambda: context)

    def timeline(self) -> str:
        stages = tuple(timeline(self.reading, self._standings_here))
        return fragment("pages/_timeline.html", self.viewer, stages, lambda: {"stages": stages})

    @cached_property
    def related(self) -> RelatedPapers:
        return related_papers(self.reading, self._cards, self.viewer)

    @cached_property
    def posts(self) -> dict[str, list[SafeString]]:
        # With every kind, since a template is slow to give up on a missing key.
        by_kind: dict[str, list[SafeString]] = {kind: [] for kind in KINDS}
        for card, html in render_cards(self._cards, self.viewer).items():
            by_kind[card.kind].append(html)
        return by_kind

    @cached_property
    def open_steps(self) -> list[Standing]:
        """The viewer's next step on each reading, the most pressing first.

        A leader's is the summary, whatever else they may choose to write.
        """
        steps = [
            s for s in self._standings if s.is_worth_doing and s.reading.leader_id != s.member.pk
        ]
        first: dict[int, Standing] = {}
        for each in sorted(steps, key=lambda each: (not each.is_owed, each.due)):
            first.setdefault(each.reading.pk, each)
        load_papers(*(s.reading for s in first.values() if s.reading is not self.reading))
        return list(first.values())

    def is_claiming(self) -> bool:
        return any(s.step == Step.CLAIM and s.reading == self.reading for s in self.open_steps[:1])

    def is_away(self) -> bool:
        return self.reading.is_coming and any(each.is_absent for each in self._standings_here)

    def is_done(self) -> bool:
        return self.reading.is_coming and any(each.done_at for each in self._standings_here)

    def can_be_taken(self) -> bool:
        return self.reading.may_be_taken_by(self.actor)

    def takes_claims(self) -> bool:
        return self.actor is not None and takes_claims(self.reading)

    def takes_commentaries(self) -> bool:
        return self._takes(Step.COMMENTARY)

    def takes_reflections(self) -> bool:
        return self._takes(Step.REFLECTION) and not self.reading.is_coming

    def is_summary_due(self) -> bool:
        leads = self.is_mine_to_run and self.reading.leader in (self.actor, None)
        is_time = self.reading.is_coming and self.takes_commentaries()
        return leads and is_time and not self.posts[Kind.SUMMARY]

    def is_held_back(self) -> bool:
        if self.viewer.is_admin or not self.viewer.group.post_first:
            return False
        return awaiting_commentary(self.viewer).filter(pk=self.reading.pk).exists()

    def _takes(self, step: Step) -> bool:
        return self.actor is not None and self.reading.is_announced and step in self.reading.steps

    @cached_property
    def _standings(self) -> list[Standing]:
        if self.actor is None:
            return []
        readings = [self.reading] if self.reading.is_announced else []
        if self.with_other_readings:
            today = start_of_today(self.viewer.group)
            readings += _others_open(self.viewer, self.reading.pk, today)
        return standings(readings, [self.actor])

    @cached_property
    def _standings_here(self) -> list[Standing]:
        return [each for each in self._standings if each.reading is self.reading]

    @cached_property
    def _cards(self) -> list[Card]:
        marker = self.actor if self.reading.is_coming else None
        marked = defaultdict(list)
        for post_id, member_id in _marks(self.reading.pk) if marker else ():
            marked[post_id].append(member_id)

        def marks_of(card: Card) -> tuple[int, bool] | None:
            if marker and card.kind == Kind.COMMENTARY:
                return len(marked[card.pk]), marker.pk in marked[card.pk]
            return None

        cards = [Card(*row) for row in _posts(self.viewer, self.reading.pk)]
        return [card._replace(is_on_its_reading=True, marks=marks_of(card)) for card in cards]


def load_papers(*readings: Reading) -> None:
    focus = _focus(tuple(reading.pk for reading in readings))
    for reading in readings:
        reading.known_papers = [each.paper for each in focus if each.reading_id == reading.pk]


@prepared
def _focus(reading_ids: tuple[int, ...]) -> QuerySet[FocusPaper]:
    return FocusPaper.objects.filter(reading__in=reading_ids).select_related("paper")


@prepared
def _others_open(viewer: Viewer, reading_id: int, today: datetime) -> ReadingQuerySet:
    """Weeks overlap: these may still have a step to offer."""
    since = today - LATE_REFLECTIONS_OFFERED
    extended = Extension.objects.filter(reading=OuterRef("pk"), due__gte=since)
    readings = Reading.objects.visible_to(viewer).announced().exclude(pk=reading_id)
    still_open = readings.filter(Q(reflection_due__gte=since) | Exists(extended))
    return still_open.order_by("meets_at")[:MOST_OTHERS_OPEN]


@prepared
def _posts(viewer: Viewer, reading_id: int) -> QuerySet[Post, Any]:
    posts = Post.objects.visible_to(viewer).filter(reading=reading_id)
    return card_rows(posts.order_by("published_at", "pk"), viewer)


@prepared
def _marks(reading_id: int) -> QuerySet[Mark, tuple[int, int]]:
    marks = Mark.objects.filter(post__reading=reading_id, member__removed_at=None)
    return marks.values_list("post", "member")
