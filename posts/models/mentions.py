from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from readinggroup.groups.models import Member

from .comments import Comment
from .posts import Post

NOTICES_WAIT = timedelta(days=90)
IN_ONE_TEXT = Q(post=None, comment__isnull=False) | Q(comment=None, post__isnull=False)


class Mention(models.Model):
    """Whom a name meant when it was typed, whatever becomes of the roster."""

    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="mentions")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="mentions")
    # As `name_key` spells it.
    name = models.TextField()
    # Empty if the name fitted several members, or only began like one's.
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="mentions")

    class Meta:
        constraints = [models.CheckConstraint(condition=IN_ONE_TEXT, name="mention_in_one_text")]


class MentionNoticeQuerySet(models.QuerySet["MentionNotice"]):
    def waiting(self) -> Self:
        """Those that need only for their member to be let into the text."""
        mentions = Mention.objects.filter(member=OuterRef("member"))
        return self.filter(
            Exists(mentions.filter(post=OuterRef("post"), post__deleted_at=None))
            | Exists(mentions.filter(comment=OuterRef("comment"), comment__deleted_at=None)),
            is_waiting=True,
            created_at__gt=timezone.now() - NOTICES_WAIT,
            member__removed_at=None,
            member__user__email__isnull=False,
            member__group__archived_at=None,
        )


class MentionNotice(models.Model):
    """The one mail that a member gets for a text, however often it is edited."""

    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="notices")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="notices")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    # The member could not read the text yet, so a sweep queues the mail when they can.
    is_waiting = models.BooleanField(default=False)
    # Rises each time that it has to wait, since the outbox takes a key only once.
    delays = models.PositiveIntegerField(default=0)

    objects = MentionNoticeQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["created_at"], condition=Q(is_waiting=True), name="notice_waiting")
        ]
        constraints = [
            models.CheckConstraint(condition=IN_ONE_TEXT, name="notice_of_one_text"),
            models.UniqueConstraint(fields=["post", "member"], name="one_notice_per_post"),
            models.UniqueConstraint(fields=["comment", "member"], name="one_notice_per_comment"),
        ]
