"""The record of what members did and owed. `readings.record` writes it."""

from django.db import models

from readinggroup.groups.models import Member, Step

from .readings import Reading


class Completion(models.Model):
    """When a member first did a step. Past the deadline, it outlives the claim or the post."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="completions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="completions")
    step = models.CharField(max_length=10, choices=Step)
    done_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "member", "step"], name="completed_once")
        ]


class SettledDuty(models.Model):
    """What a step asked of a member, kept because a change came too late to alter it."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="settled_duties")
    member = models.ForeignKey(Member, models.CASCADE, related_name="settled_duties")
    step = models.CharField(max_length=10, choices=Step)
    due = models.DateTimeField()
    is_expected = models.BooleanField()
    is_excused_by_self = models.BooleanField()
    is_excused_by_admin = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "member", "step"], name="settled_once")
        ]
