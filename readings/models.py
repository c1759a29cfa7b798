import uuid
from datetime import datetime, time
from typing import Self

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup.accounts.models import NAME_LENGTH
from readinggroup.addresses import labelled
from readinggroup.groups.content import Audience, Content, GroupQuerySet
from readinggroup.groups.models import (
    PLACE_LENGTH,
    URL_LENGTH,
    Member,
    Privacy,
    Step,
    Steps,
)
from readinggroup.groups.viewer import Viewer

from .papers.models import Paper


class ReadingQuerySet(GroupQuerySet["Reading"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if viewer.member:
            return self.in_group(viewer.group)
        if viewer.group.privacy == Privacy.PRIVATE:
            return self.none()
        return self.in_group(viewer.group).filter(audience=Audience.PUBLIC)

    def announced(self) -> Self:
        return self.filter(status=Reading.Status.ANNOUNCED)

    def with_papers(self) -> Self:
        focus = FocusPaper.objects.select_related("paper")
        return self.prefetch_related(models.Prefetch("focus", focus))


class Reading(Content, Steps):
    """One meeting and all that hangs on it. Its text is the leader's note."""

    class Status(models.TextChoices):
        PLANNED = "planned", _("Planned")
        ANNOUNCED = "announced", _("Announced")
        CANCELLED = "cancelled", _("Cancelled")

    class Format(models.TextChoices):
        PAPER = "paper", _("Paper")
        LECTURE = "lecture", _("Lecture")
        TALK = "talk", _("Guest talk")

    status = models.CharField(max_length=9, choices=Status, default=Status.PLANNED)
    format = models.CharField(max_length=7, choices=Format, default=Format.PAPER)
    title = models.CharField(_("title"), max_length=300, blank=True)
    speaker = models.CharField(_("speaker"), max_length=NAME_LENGTH, blank=True)
    abstract = models.TextField(_("abstract"), max_length=10_000, blank=True)
    bio = models.TextField(_("about the speaker"), max_length=5000, blank=True)

    leader = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="leads")
    needs_leader = models.BooleanField(default=True)

    meets_at = models.DateTimeField(_("meeting"))
    place = models.CharField(_("place"), max_length=PLACE_LENGTH, blank=True)
    call_url = models.URLField(_("video-call link"), max_length=URL_LENGTH, blank=True)
    claim_due = models.DateTimeField(_("claims due"))
    commentary_due = models.DateTimeField(_("commentary due"))
    reflection_due = models.DateTimeField(_("reflections due"))

    announced_at = models.DateTimeField(null=True, blank=True)
    cancel_reason = models.CharField(_("reason"), max_length=200, blank=True)
    uid = models.UUIDField(default=uuid.uuid4)
    sequence = models.PositiveIntegerField(default=0)

    objects = ReadingQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["group", "meets_at"], name="reading_by_date")]

    def __str__(self) -> str:
        titles = "; ".join(map(str, self.papers))
        return self.title or titles or gettext("Paper to be chosen")

    def get_absolute_url(self) -> str:
        return reverse("pages:reading", args=[self.group.slug, self.labelled_id])

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.meets_at.astimezone(self.group.zone).date().isoformat())

    @property
    def papers(self) -> list[Paper]:
        """The focus papers. Lists of readings load them ahead with `with_papers()`."""
        return [focus.paper for focus in self.focus.all()]

    @property
    def day_ends_at(self) -> datetime:
        zone = self.group.zone
        return datetime.combine(self.meets_at.astimezone(zone).date(), time.max, zone)

    def due(self, step: Step) -> datetime:
        deadline: datetime = getattr(self, f"{step}_due")
        return deadline

    def is_run_by(self, member: Member | None) -> bool:
        """Whether the member has the leader's powers here, as every admin has."""
        return member is not None and (member.is_admin or member.pk == self.leader_id)


class FocusPaper(models.Model):
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="focus")
    paper = models.ForeignKey(Paper, models.RESTRICT, related_name="focus")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["reading", "paper"], name="focus_once")]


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


class Absence(models.Model):
    """A member owes nothing for one reading, or for the meetings within a span of dates."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="absences")
    reading = models.ForeignKey(
        Reading, models.CASCADE, null=True, blank=True, related_name="absences"
    )
    first_day = models.DateField(_("first day"), null=True, blank=True)
    last_day = models.DateField(_("last day"), null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "reading"], name="absent_once"),
            models.CheckConstraint(
                condition=Q(reading__isnull=False, first_day=None, last_day=None)
                | Q(
                    reading=None,
                    first_day__isnull=False,
                    last_day__isnull=False,
                    first_day__lte=F("last_day"),
                ),
                name="absent_for_a_reading_or_a_span",
            ),
        ]

    def covers(self, reading: Reading) -> bool:
        if self.first_day and self.last_day:
            meeting_day = reading.meets_at.astimezone(reading.group.zone).date()
            return self.first_day <= meeting_day <= self.last_day
        return self.reading_id == reading.pk


class Extension(models.Model):
    """A later deadline for one member."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="extensions")
    member = models.ForeignKey(Member, models.CASCADE, related_name="extensions")
    step = models.CharField(max_length=10, choices=Step)
    due = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["reading", "member", "step"], name="extended_once")
        ]
