"""An invented seminar of 2,000 posts, 50 members and 30 readings, or a multiple of those.

Rows are made in bulk, since the actions would take many minutes over the same.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone

from benchmarks.invented import RARE_WORD, Prose
from posts.models import Comment, Kind, Post, Tag
from posts.summary.actions import publish_summary
from readinggroup.accounts.models import User
from readinggroup.groups.content import Audience, Content
from readinggroup.groups.models import Member, Privacy, Step
from readinggroup.markup import RENDERER_VERSION
from readinggroup.search import index
from readings.models import Absence, Claim, Completion, Reading
from readings.papers.models import Paper
from readings.suggestions.models import Suggestion, Vote
from tests import cast

Row = TypeVar("Row", bound=Content)

PLANNED_WEEKS = 4
# What each of the other weeks holds.
COMMENTARIES, PAPERS, REFLECTIONS, NOTES = 40, 30, 18, 10
HOUR = timedelta(hours=1)


def fill(scale: int) -> None:
    """Also a second group, whose one reading has 20 commentaries for each step of the scale."""
    if User.objects.exists():
        return
    with transaction.atomic():
        host = cast.make_user("Ada Admin", is_site_admin=True)
        seminar = Seminar("seminar", host, members=50 * scale)
        for week in range(1 - 30 * scale, 1):
            reading = seminar.hold(week, COMMENTARIES, PAPERS)
            if week % 4 == 0:
                publish_summary(actor=seminar.admin, reading=reading)
                reading.posts.filter(kind=Kind.SUMMARY).update(
                    published_at=min(reading.commentary_due, timezone.now())
                )
        seminar.plan_ahead()
        seminar.suggest(100 * scale)
        crowd = Seminar("crowd", host, members=20 * scale)
        crowd.hold(0, commentaries=20 * scale, papers=20 * scale)


class Seminar:
    def __init__(self, slug: str, host: User, members: int) -> None:
        self.prose = Prose()
        self.chance = self.prose.chance
        self.group = group = cast.make_group(slug, privacy=Privacy.PUBLIC)
        since = timezone.now() - timedelta(weeks=5000)
        self.admin = cast.make_member(
            group, host.name, user=host, is_admin=True, takes_part_from=since
        )
        users = User.objects.bulk_create(
            User(name=self.prose.name(), email=f"{number}@{slug}.invalid")
            for number in range(members - 1)
        )
        self.others = Member.objects.bulk_create(
            Member(group=group, user=user, name=user.name, email=user.email, takes_part_from=since)
            for user in users
        )
        words = dict.fromkeys(self.prose.vocabulary[40 : 40 + members // 2])
        self.tags = Tag.objects.bulk_create(Tag(group=group, name=w, slug=w) for w in words)

    def hold(self, week: int, commentaries: int, papers: int) -> Reading:
        """Week 0 meets in two days. The admin writes in it, and so has something to edit."""
        focus, *related = self._papers(papers + 1)
        leader, away = self.chance.sample(self.others, 2)
        reading = cast.make_reading(self.group, focus, days=7 * week + 2, leader=leader)
        index.put(reading.search_document())
        Absence.objects.create(member=away, reading=reading)
        writers = self.chance.sample(self.others, commentaries - 1)
        writers.append(self.admin if week == 0 or week % 10 == 1 else leader)
        shares = [(member, related[place % papers]) for place, member in enumerate(writers)]
        begun = reading.meets_at - timedelta(days=5)
        Claim.objects.bulk_create(
            self._row(Claim, "", reading=reading, member=member, paper=paper, created_at=begun)
            for member, paper in dict.fromkeys(shares)
        )
        Completion.objects.bulk_create(
            Completion(reading=reading, member=member, step=step, done_at=begun)
            for member in dict.fromkeys(writers)
            for step in (Step.CLAIM, Step.COMMENTARY)
        )
        posts = [
            self._post(member, Kind.COMMENTARY, begun + HOUR, reading=reading, paper=paper)
            for member, paper in shares
        ]
        notes = [
            self._post(member, Kind.NOTE, begun, title=self.prose.title())
            for member in writers[:NOTES]
        ]
        if week < 0:
            posts += [
                self._post(member, Kind.REFLECTION, reading.meets_at + HOUR, reading=reading)
                for member in writers[:REFLECTIONS]
            ]
        self._index(Post.objects.bulk_create(notes + posts))
        for note in notes:
            note.tags.set(self.chance.sample(self.tags[:20], 2) + self.chance.sample(self.tags, 1))
        self._discuss(posts[::-5], begun + 9 * HOUR)
        return reading

    def plan_ahead(self) -> None:
        for week in range(1, PLANNED_WEEKS + 1):
            leader = {1: self.admin, 2: self.others[0]}.get(week)
            planned = {"status": Reading.Status.PLANNED, "announced_at": None, "leader": leader}
            cast.make_reading(self.group, "", days=7 * week + 2, **planned)

    def suggest(self, count: int) -> None:
        suggestions = Suggestion.objects.bulk_create(
            Suggestion(group=self.group, paper=paper, member=self.chance.choice(self.others))
            for paper in self._papers(count)
        )
        Vote.objects.bulk_create(
            Vote(suggestion=suggestion, member=member)
            for suggestion in suggestions
            for member in self.chance.sample(self.others, self.chance.randrange(7))
        )

    def _papers(self, count: int) -> list[Paper]:
        papers = Paper.objects.bulk_create(
            Paper(
                group=self.group,
                title=self.prose.title(),
                authors=[self.prose.name() for _ in range(3)],
                venue=self.prose.words(3).title(),
                year=self.chance.randint(1990, 2025),
                abstract=self.prose.paragraph(8),
            )
            for _ in range(count)
        )
        self._index(papers)
        return papers

    def _post(self, author: Member, kind: str, at: datetime, **fields: object) -> Post:
        text = self.prose.commentary() + (f" A {RARE_WORD}." * (self.chance.random() < 1 / 400))
        at += self.chance.random() * 8 * HOUR
        return self._row(Post, text, author=author, kind=kind, published_at=at, **fields)

    def _discuss(self, posts: Sequence[Post], at: datetime) -> None:
        comments = (
            self._row(Comment, self.prose.paragraph(2), author=author, post=post, created_at=at)
            for post in posts
            for author in [*self.chance.sample(self.others, 9), post.author]
        )
        self._index(Comment.objects.bulk_create(comments))

    def _row(self, model: type[Row], text: str, **fields: object) -> Row:
        html = "\n".join(f"<p>{paragraph}</p>" for paragraph in text.split("\n\n") if paragraph)
        rendered = {"text": text, "html": html, "renderer_version": RENDERER_VERSION}
        return model(group=self.group, audience=Audience.PUBLIC, **rendered, **fields)

    def _index(self, rows: Iterable[Any]) -> None:
        index.put(*(row.search_document() for row in rows))
