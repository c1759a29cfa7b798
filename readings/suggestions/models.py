from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone

from readinggroup.groups.content import GroupQuerySet
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import Viewer

from ..models import FocusPaper, Reading
from ..papers.models import Paper

REASON_LENGTH = 500


class SuggestionQuerySet(GroupQuerySet["Suggestion"]):
    def visible_to(self, viewer: Viewer) -> Self:
        return self.in_group(viewer.group) if viewer.member else self.none()

    def waiting(self) -> Self:
        """Those not chosen since they were made. Cancelling the reading brings one back."""
        chosen = FocusPaper.objects.filter(
            paper=OuterRef("paper"), reading__meets_at__gte=OuterRef("created_at")
        ).exclude(reading__status=Reading.Status.CANCELLED)
        return self.exclude(Exists(chosen))


class Suggestion(models.Model):
    """A paper that a member would like the group to read."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="suggestions")
    paper = models.OneToOneField(Paper, models.RESTRICT, related_name="suggestion")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="suggestions")
    created_at = models.DateTimeField(default=timezone.now)
    # Set while an admin keeps it off the list. Its votes and reasons stay.
    removed_at = models.DateTimeField(null=True, blank=True)

    objects = SuggestionQuerySet.as_manager()


class Reason(models.Model):
    """Why one member would like to read the paper."""

    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="reasons")
    # Empty where it is not known who wrote it.
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="reasons")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]


class Vote(models.Model):
    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="votes")
    member = models.ForeignKey(Member, models.CASCADE, related_name="votes")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["suggestion", "member"], name="vote_once")]
