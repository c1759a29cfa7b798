"""The draft is worked out afresh from the posts. Only what cannot be is stored.

That is what the leader did to a part, and the parts as they were published.
"""

from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.db.models.deletion import Collector
from django.utils.translation import gettext_lazy as _

from posts.models import Post
from readinggroup.groups.content import Content, GroupQuerySet
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, Reading
from readings.papers.models import Paper


class Section(models.TextChoices):
    """In the order of the page."""

    OPENING = "opening", _("Your own words")
    OVERVIEW = "overview", _("The week")
    PAPER = "paper", _("Related papers")
    REMARK = "remark", _("On the focus paper")
    QUESTION = "question", _("Questions")
    AWAITED = "awaited", _("Still to come")


class PartQuerySet(GroupQuerySet["Part"]):
    def with_quotes(self, viewer: Viewer) -> Self:
        """Loads `quotes`, each knowing whether this viewer may see its post."""
        visible = Post.objects.visible_to(viewer).filter(pk=models.OuterRef("post"))
        quotes = (
            Quote.objects.annotate(is_post_visible=models.Exists(visible))
            .select_related("post__author")
            .defer("post__text", "post__html")
            .order_by("pk")
        )
        return self.select_related("paper").prefetch_related(
            models.Prefetch("sources", quotes, to_attr="quotes")
        )


class Part(Content):
    """One piece of a summary. Its text is the leader's wording, which replaces the quotes."""

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="summary_parts")
    # Empty for a part of the draft.
    published_in = models.ForeignKey(
        Post, models.CASCADE, null=True, blank=True, related_name="parts"
    )
    section = models.CharField(max_length=8, choices=Section)
    position = models.PositiveIntegerField(null=True, blank=True)
    is_dropped = models.BooleanField(default=False)
    # A post behind the leader's wording was erased, and they have not saved the wording since.
    has_lost_source = models.BooleanField(default=False)

    # What it is about: a paper, one member's commentary, or a claim that awaits one.
    paper = models.ForeignKey(Paper, models.RESTRICT, null=True, blank=True, related_name="parts")
    commentary = models.ForeignKey(
        Post, models.SET_NULL, null=True, blank=True, related_name="summed_up_in"
    )
    claim = models.ForeignKey(Claim, models.CASCADE, null=True, blank=True, related_name="parts")

    objects = PartQuerySet.as_manager()

    quotes: list["Quote"]
    # What the posts say now, if that has changed since the leader reworded this part.
    offer: list["Quote"] | None = None

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(published_in=None) | Q(is_dropped=False),
                name="dropped_parts_are_not_published",
            )
        ]

    @property
    def key(self) -> str:
        """Names the part from one drafting to the next."""
        subject = self.paper_id or self.commentary_id or self.claim_id
        return f"{self.section}-{subject}" if subject else self.section

    @property
    def is_visible(self) -> bool:
        return not self.has_lost_source and all(quote.is_visible for quote in self.quotes)


def cascade_to_part(
    collector: Collector, field: "models.Field[Any, Any]", quotes: models.QuerySet[Any], using: str
) -> None:
    """A part that only quotes is erased with any source. `receivers` sees to a reworded one."""
    models.CASCADE(collector, field, quotes, using)
    parts = Part.objects.using(using).filter(sources__in=quotes, text="")
    collector.collect(parts, fail_on_restricted=False)


class Quote(Content):
    """Ties a part to a source post. Its text is the sentences taken from that post, if any."""

    part = models.ForeignKey(Part, models.CASCADE, related_name="sources")
    post = models.ForeignKey(Post, cascade_to_part, related_name="quotes")
    # Sentences that were quoted from the post before, and that the leader's wording still has.
    earlier_text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["part", "post"], name="quoted_once")]

    @property
    def is_visible(self) -> bool:
        """Fresh quotes were drawn from visible posts; stored ones come through `with_quotes`."""
        return getattr(self, "is_post_visible", True)


class Readiness(models.Model):
    """How far the sweep has come with a reading's draft."""

    reading = models.OneToOneField(Reading, models.CASCADE, related_name="readiness")
    # Commentaries, absences and departures at the last look. Until one more, the same people owe.
    replies = models.PositiveIntegerField(default=0)
    ready_at = models.DateTimeField(null=True, blank=True)


class Mark(models.Model):
    """A member would like to discuss this post at the meeting."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="marks")
    post = models.ForeignKey(Post, models.CASCADE, related_name="marks")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "member"], name="marked_once")]
