import re
import uuid
from datetime import date, datetime, time, timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.db.models.functions import TruncDate
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup import markup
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
from readinggroup.search.index import Document
from readings.dates import has_passed
from readings.papers.models import Paper

_LINK_OR_ADDRESS = re.compile(r"\S*(?:://|www\.|\.[a-z]{2,}/|\w@\w).*", re.IGNORECASE)


class ReadingQuerySet(GroupQuerySet["Reading"]):
    def visible_to(self, viewer: Viewer) -> Self:
        if viewer.member:
            return self.in_group(viewer.group)
        if viewer.group.privacy == Privacy.PRIVATE:
            return self.none()
        return self.in_group(viewer.group).filter(audience=Audience.PUBLIC)

    def announced(self) -> Self:
        return self.filter(status=Reading.Status.ANNOUNCED)

    def planned(self) -> Self:
        return self.filter(status=Reading.Status.PLANNED)

    def held(self) -> Self:
        return self.exclude(status=Reading.Status.CANCELLED)

    def coming(self) -> Self:
        return self.filter(meets_at__gt=timezone.now()).order_by("meets_at", "pk")

    def attended_by(self, member: Member) -> Self:
        """Those that the member neither skips nor is away for."""
        day = models.OuterRef("local_day")
        absences = member.absences.filter(
            Q(reading=models.OuterRef("pk")) | Q(first_day__lte=day, last_day__gte=day)
        )
        dated = self.alias(local_day=TruncDate("meets_at", tzinfo=member.group.zone))
        return dated.exclude(models.Exists(absences))

    def without_subject(self) -> Self:
        return self.filter(title="", speaker="", focus=None)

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
    format = models.CharField(
        _("kind of meeting"), max_length=7, choices=Format, default=Format.PAPER
    )
    title = models.CharField(_("title"), max_length=300, blank=True)
    speaker = models.CharField(_("speaker"), max_length=NAME_LENGTH, blank=True)
    abstract = models.TextField(_("abstract"), max_length=10_000, blank=True)
    bio = models.TextField(_("about the speaker"), max_length=5000, blank=True)

    leader = models.ForeignKey(Member, models.RESTRICT, null=True, blank=True, related_name="leads")
    needs_leader = models.BooleanField(default=True)

    meets_at = models.DateTimeField(_("date and time"), db_index=True)
    place = models.CharField(_("place"), max_length=PLACE_LENGTH, blank=True)
    call_url = models.URLField(_("video-call link"), max_length=URL_LENGTH, blank=True)
    claim_due = models.DateTimeField(_("claims due"), db_index=True)
    commentary_due = models.DateTimeField(_("commentary due"), db_index=True)
    reflection_due = models.DateTimeField(_("reflections due"), db_index=True)

    # When a planned reading will announce itself.
    announce_at = models.DateTimeField(null=True, blank=True)
    # The announcement has yet to be queued: a paper lacks its title, or the date is past.
    announcement_owed = models.BooleanField(default=False)
    # Counts the announcements, changes and cancellations that the group has been sent.
    notices = models.PositiveIntegerField(default=0)
    announced_at = models.DateTimeField(null=True, blank=True)
    cancel_reason = models.CharField(_("reason"), max_length=200, blank=True)
    # Lets a second click on a form's button find the reading that the first one made.
    form_key = models.UUIDField(null=True, blank=True)
    uid = models.UUIDField(default=uuid.uuid4)
    sequence = models.PositiveIntegerField(default=0)
    # Rises when someone may have begun to owe a step, so that reminders are looked at again.
    duties_version = models.PositiveIntegerField(default=0)

    objects = ReadingQuerySet.as_manager()

    # A page that has the focus papers at hand can save the query for them.
    known_papers: list[Paper] | None = None
    # What whoever has just saved it should know.
    warnings: tuple[str, ...] = ()

    class Meta:
        indexes = [
            models.Index(fields=["group", "meets_at"], name="reading_by_date"),
            models.Index(fields=["announce_at"], name="reading_to_announce"),
            models.Index(
                fields=["meets_at"], condition=Q(announcement_owed=True), name="reading_to_mail"
            ),
        ]

    def __str__(self) -> str:
        titles = "; ".join(map(str, self.papers))
        if self.title or titles:
            return self.title or titles
        if self.speaker:
            return gettext("Talk by %(speaker)s") % {"speaker": self.speaker}
        if self.is_cancelled:
            return gettext("No meeting")
        if self.format == self.Format.PAPER:
            return gettext("Paper to be chosen")
        return self.get_format_display()

    def get_absolute_url(self) -> str:
        return reverse("pages:reading", args=[self.group.slug, self.labelled_id])

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.day.isoformat())

    @property
    def papers(self) -> list[Paper]:
        """The focus papers. Lists of readings load them ahead with `with_papers()`."""
        if self.known_papers is not None:
            return self.known_papers
        return [focus.paper for focus in self.focus.all()]

    @property
    def has_subject(self) -> bool:
        """Whether there is anything to announce: a paper, a title or a speaker."""
        return bool(self.title or self.speaker or self.papers)

    @property
    def is_planned(self) -> bool:
        return self.status == self.Status.PLANNED

    @property
    def is_announced(self) -> bool:
        return self.status == self.Status.ANNOUNCED

    @property
    def is_cancelled(self) -> bool:
        return self.status == self.Status.CANCELLED

    @property
    def was_told(self) -> bool:
        """Whether the announcement has gone out. It waits for a title, and skips a past date."""
        return self.announced_at is not None and (self.notices > 0 or not self.announcement_owed)

    @property
    def is_coming(self) -> bool:
        return self.meets_at > timezone.now()

    @property
    def is_past_its_deadlines(self) -> bool:
        return all(has_passed(self.due(step)) for step in self.steps)

    @property
    def is_open(self) -> bool:
        """Whether this is a coming date that still needs a leader."""
        return self.needs_leader and not self.leader_id and not self.is_cancelled and self.is_coming

    @property
    def day(self) -> date:
        return self.meets_at.astimezone(self.group.zone).date()

    @property
    def day_ends_at(self) -> datetime:
        return datetime.combine(self.day, time.max, self.group.zone)

    @property
    def ends_at(self) -> datetime:
        return self.meets_at + timedelta(minutes=self.group.minutes)

    @property
    def public_place(self) -> str:
        """People type call links and passcodes as the place, so it is cut where a link starts."""
        return _LINK_OR_ADDRESS.sub("", self.place).rstrip(" ,;:(-")

    def due(self, step: Step) -> datetime:
        deadline: datetime = getattr(self, f"{step}_due")
        return deadline

    def is_run_by(self, member: Member | None) -> bool:
        """Whether the member has the leader's powers here, as every admin has."""
        return member is not None and (member.is_admin or member.pk == self.leader_id)

    def may_be_taken_by(self, member: Member | None) -> bool:
        return member is not None and self.is_open and may_add_readings(member)

    def search_document(self) -> Document:
        title = " ".join([self.title, *(paper.title for paper in self.papers)])
        parts = [self.speaker, self.abstract, self.bio, markup.plain_text(self.html)]
        return Document(
            kind="reading",
            id=self.pk,
            group_id=self.group_id,
            title=title,
            text=" ".join(parts),
            author_id=self.leader_id,
            date=self.meets_at,
        )


def may_add_readings(member: Member) -> bool:
    """Whether the member may choose a date to lead, be it an open one or a new one."""
    return member.is_admin or member.group.members_take_dates


class FocusPaper(models.Model):
    reading = models.ForeignKey(Reading, models.CASCADE, related_name="focus")
    paper = models.ForeignKey(Paper, models.RESTRICT, related_name="focus")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["reading", "paper"], name="focus_once")]


class SwapOffer(models.Model):
    """One leader's request to trade dates with another. It lapses when either date changes."""

    offered = models.OneToOneField(Reading, models.CASCADE, related_name="swap_offer")
    wanted = models.ForeignKey(Reading, models.CASCADE, related_name="swap_requests")
    with_papers = models.BooleanField(default=True)
