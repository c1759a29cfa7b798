from typing import Self

from django.db import models
from django.utils import timezone

from readinggroup.groups.content import Audience, Content, GroupQuerySet
from readinggroup.groups.models import Member, Privacy
from readinggroup.groups.viewer import Viewer
from readings.papers.models import Paper

from .readings import Reading


class ClaimQuerySet(GroupQuerySet["Claim"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if viewer.member:
            return self.in_group(viewer.group)
        if viewer.group.privacy != Privacy.PUBLIC:
            return self.none()
        return self.in_group(viewer.group).filter(
            audience=Audience.PUBLIC, reading__audience=Audience.PUBLIC
        )


class Claim(Content):
    """Which related paper a member will read. Its text is their remark."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="claims")
    member = models.ForeignKey(Member, models.RESTRICT, related_name="claims")
    paper = models.ForeignKey(Paper, models.RESTRICT, related_name="claims")
    created_at = models.DateTimeField(default=timezone.now)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "member", "paper"], name="claim_once")
        ]
