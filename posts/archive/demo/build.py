"""Plays the term in term.toml through the same actions that people use."""

import tomllib
from datetime import datetime, time, timedelta
from importlib.resources import files
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.text import slugify

from posts.actions import add_comment, pin_post, publish_post
from posts.models import Kind, Post
from posts.summary.actions import publish_summary
from readinggroup.accounts.models import User
from readinggroup.groups.models import Group, Member, Step
from readings.actions import announce_reading, cancel_reading, claim_paper, plan_reading
from readings.models import Reading
from readings.papers.citations import Citation
from readings.suggestions.actions import set_vote, suggest_paper

# So that, on any day, this week's claims are due tomorrow.
DAYS_TO_MEETING = 4
HOUR = time(16, 30)
TERM_SO_FAR = timedelta(weeks=4)

Entry = dict[str, Any]


class Demo:
    def __init__(self) -> None:
        self.term = tomllib.loads(files(__package__).joinpath("term.toml").read_text("utf-8"))
        self.group = Group(
            slug="demo",
            name="Language & Learning",
            description="An invented seminar on topic models.",
            time_zone="America/New_York",
            hour=HOUR,
            place="Room 6115",
        )
        day = timezone.localdate(timezone=self.group.zone) + timedelta(days=DAYS_TO_MEETING)
        self.next_meeting = datetime.combine(day, HOUR, self.group.zone)
        self.group.weekday = day.weekday()
        self.people: dict[str, Member] = {}

    def build(self) -> None:
        self.group.save()
        self.admin = self._join(self.term["admin"], is_admin=True)
        for name in self.term["members"]:
            self._join(name, is_admin=False)
        for week in self.term["weeks"]:
            self._hold(week)
        for note in self.term["notes"]:
            self._write_note(note)
        for entry in self.term["suggestions"]:
            member = self.people[entry["member"]]
            suggestion = suggest_paper(actor=member, paper=Citation(**entry["paper"]))
            for name in entry["voters"]:
                set_vote(actor=self.people[name], suggestion=suggestion, is_for=True)

    def _join(self, name: str, *, is_admin: bool) -> Member:
        email = f"{slugify(name.split()[0])}@example.org"
        self.people[name] = self.group.members.create(
            user=User.objects.create(email=email, name=name, is_site_admin=is_admin),
            name=name,
            email=email,
            is_admin=is_admin,
            takes_part_from=None if is_admin else timezone.now() - TERM_SO_FAR,
        )
        return self.people[name]

    def _hold(self, week: Entry) -> None:
        save = announce_reading if week["week"] <= 0 else plan_reading
        reading = save(
            actor=self.admin,
            meets_at=self.next_meeting + timedelta(weeks=week["week"]),
            leader=self.people.get(week.get("leader", "")),
            papers=[Citation(**week["paper"])] if "paper" in week else [],
            note=week.get("note", ""),
        )
        if "cancelled" in week:
            cancel_reading(actor=self.admin, reading=reading, reason=week["cancelled"])
        for related in week.get("related", []):
            self._read(reading, related)
        if not reading.is_coming:
            self._wrap_up(reading, week["reflections"])

    def _read(self, reading: Reading, related: Entry) -> None:
        commentaries = related.get("commentaries", {})
        for name in [*commentaries, *related.get("claims", [])]:
            member = self.people[name]
            claim_paper(actor=member, reading=reading, paper=Citation(**related["paper"]))
            if text := commentaries.get(name):
                post = publish_post(actor=member, reading=reading, kind=Kind.COMMENTARY, text=text)
                thread = None
                for commenter, said in related.get("comments", []):
                    actor = self.people[commenter]
                    comment = add_comment(actor=actor, on=post, text=said, parent=thread)
                    thread = thread or comment

    def _wrap_up(self, reading: Reading, reflections: dict[str, str]) -> None:
        """Finish a past week, and date each thing as if it had been done at the time."""
        publish_summary(actor=reading.leader or self.admin, reading=reading)
        for name, text in reflections.items():
            publish_post(actor=self.people[name], reading=reading, kind=Kind.REFLECTION, text=text)
        announced_at = reading.meets_at - timedelta(days=6)
        Reading.objects.filter(pk=reading.pk).update(
            announced_at=announced_at, announcement_owed=False
        )
        claimed_at = reading.claim_due - timedelta(hours=5)
        reading.claims.update(created_at=claimed_at)
        reading.completions.filter(step=Step.CLAIM).update(done_at=claimed_at)
        for kind, hours in {Kind.COMMENTARY: -26, Kind.SUMMARY: -4, Kind.REFLECTION: 20}.items():
            written_at = reading.meets_at + timedelta(hours=hours)
            reading.posts.filter(kind=kind).update(published_at=written_at)
            reading.completions.filter(step=kind).update(done_at=written_at)

    def _write_note(self, note: Entry) -> None:
        post = publish_post(
            actor=self.people[note["author"]],
            kind=Kind.NOTE,
            title=note["title"],
            tags=note["tags"],
            text=note["text"],
        )
        if note.get("pinned"):
            pin_post(actor=self.admin, post=post)
        age = timedelta(days=note["days_ago"])
        Post.objects.filter(pk=post.pk).update(published_at=F("published_at") - age)
