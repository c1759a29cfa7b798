from django.db import models
from django.utils import timezone

from readinggroup.groups.models import Member
from readings.models import Reading

from .comments import Comment
from .posts import Post

# The details that a member types, as opposed to those that the form ticks or carries.
TYPED_DETAILS = ("title", "takeaway", "paper", "tags")


class Draft(models.Model):
    """Unsent text from an editor. Only its author ever sees it."""

    author = models.ForeignKey(Member, models.CASCADE, related_name="drafts")

    # Where it was being written: see `Place` in posts.sheets.
    kind = models.CharField(max_length=10)
    reading = models.ForeignKey(Reading, models.SET_NULL, null=True, related_name="drafts")
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="drafts")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="drafts")

    text = models.TextField(blank=True)
    # The form's other fields as typed, such as `title`.
    details = models.JSONField(default=dict)

    # The page that saved last, and a stamp that changes with each save. Another page can take
    # the draft over only by showing that stamp, and so only if it has seen the latest text.
    tab = models.CharField(max_length=32)
    stamp = models.CharField(max_length=32)
    # The page that began it. Every page that takes it over sends it under this name.
    origin = models.CharField(max_length=32, blank=True)
    # When its latest words were typed, which can be long before they arrived.
    saved_at = models.DateTimeField()

    def __str__(self) -> str:
        typed = [self.details.get("title"), self.text, *map(self.details.get, TYPED_DETAILS)]
        return next((each for each in typed if each and each.strip()), "")


class Receipt(models.Model):
    """How much of one page's typing has arrived. It holds no text, and outlives the draft.

    A save can come late, twice, or out of order. Only this tells it from new typing.
    """

    tab = models.CharField(max_length=32, unique=True)
    # The highest `Sheet.typed` so far.
    typed = models.BigIntegerField(default=0)
    draft = models.ForeignKey(Draft, models.SET_NULL, null=True, related_name="receipts")
    # When its author was last done with that draft: sent it, discarded it or passed it over.
    closed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
