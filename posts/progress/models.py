"""What the sweep has already dealt with, so that an idle sweep finds nothing to look at."""

from functools import cached_property

from django.db import models

from posts.models import Post
from readinggroup.groups.models import Member, Step
from readings.models import Reading


class Occasion(models.TextChoices):
    CLAIM = "claim"
    COMMENTARY = "commentary"
    REFLECTION = "reflection"
    NO_LEADER = "no_leader"
    NO_PAPER = "no_paper"
    NO_SUMMARY = "no_summary"
    MEETING_DAY = "meeting_day"
    NUDGE = "nudge"


class Round(models.Model):
    """The reminders ahead of one moment have been queued. Moving it calls for a new round.

    Two sweeps may both record a round. That is harmless: the outbox's keys keep out repeats.
    """

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="rounds")
    occasion = models.CharField(max_length=11, choices=Occasion)
    moment = models.DateTimeField()
    # Set where the reminder is the leader's, since a new leader needs their own.
    leader = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    # The reading's, when this was queued. A newer one calls for another look at who owes.
    duties_version = models.PositiveIntegerField(default=0)

    @cached_property
    def step(self) -> Step | None:
        """The step whose deadline the moment is, if it is one."""
        return Step(self.occasion) if self.occasion in Step.values else None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.reading_id, self.occasion, self.moment, self.leader_id, self.duties_version

    def is_recorded(self) -> bool:
        return any(each.identity == self.identity for each in self.reading.rounds.all())


class Circulated(models.Model):
    """Mail about this post has been queued."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="circulated")
