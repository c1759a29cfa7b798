import re
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q

from readinggroup.groups.content import Audience
from readinggroup.groups.viewer import Viewer
from readings.models import Claim, Reading

from .comments import Comment
from .posts import Post

FILE_ADDRESS = re.compile(r"/files/([0-9a-f]{16})\b")


class FileLinkQuerySet(models.QuerySet["FileLink"]):
    def in_texts_visible_to(self, viewer: Viewer) -> Self:
        posts = Post.objects.visible_to(viewer)
        return self.filter(
            Exists(posts.filter(pk=OuterRef("post")))
            | Exists(Comment.objects.visible_to(viewer).filter(pk=OuterRef("comment")))
            | Exists(Reading.objects.visible_to(viewer).filter(pk=OuterRef("reading")))
            | Exists(Claim.objects.visible_to(viewer).filter(pk=OuterRef("claim"))),
            Q(source=None) | Exists(posts.filter(pk=OuterRef("source"))),
        )

    def visible_to(self, viewer: Viewer) -> Self:
        links = self.in_texts_visible_to(viewer)
        return links if viewer.member else links.filter(audience=Audience.PUBLIC)


class FileLink(models.Model):
    """A text shows a file, or links to it, and so opens it to the text's readers."""

    attachment = models.ForeignKey("Attachment", models.CASCADE, related_name="links")

    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="file_links")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="file_links")
    reading = models.ForeignKey(Reading, models.CASCADE, null=True, related_name="file_links")
    claim = models.ForeignKey(Claim, models.CASCADE, null=True, related_name="file_links")
    # A part of a summary is shown only to those who may see the post that it draws on.
    source = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")

    # Not the uploader's own link. It is public only if the uploader made the file so.
    is_borrowed = models.BooleanField(default=False)
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.GROUP)

    objects = FileLinkQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(post__isnull=False, comment=None, reading=None, claim=None)
                | Q(post=None, comment__isnull=False, reading=None, claim=None)
                | Q(post=None, comment=None, reading__isnull=False, claim=None)
                | Q(post=None, comment=None, reading=None, claim__isnull=False),
                name="file_link_in_one_text",
            )
        ]

    @property
    def page(self) -> Post | Comment | Reading:
        """Where the text is shown."""
        page = self.claim.reading if self.claim else self.post or self.comment or self.reading
        assert page is not None
        return page
