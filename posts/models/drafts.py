from django.db import models

from readinggroup.groups.models import Member
from readings.models import Reading

from .comments import Comment
from .posts import Post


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
    saved_at = models.DateTimeField()
