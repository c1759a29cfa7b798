import secrets
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from readinggroup.groups.content import Audience, GroupQuerySet
from readinggroup.groups.models import Group, Member, Privacy
from readinggroup.groups.viewer import Viewer
from readings.models import Reading

from .file_links import FileLink


def new_file_key() -> str:
    return secrets.token_hex(8)


def stored_name(attachment: "Attachment", uploaded_name: str) -> str:
    """Nothing typed goes into the name, and no extension invites a server to run it."""
    return f"attachments/{attachment.group_id}/{attachment.key}"


class AttachmentQuerySet(GroupQuerySet["Attachment"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A file is seen with its reading, with any text that shows it, and by its uploader."""
        seen = Q(Exists(FileLink.objects.visible_to(viewer).filter(attachment=OuterRef("pk"))))
        seen |= Q(Exists(Reading.objects.visible_to(viewer).filter(pk=OuterRef("reading"))))
        if viewer.member:
            seen |= Q(uploader=viewer.member)
        return self.under_visible_parents(viewer).filter(seen)

    def under_visible_parents(self, viewer: Viewer) -> Self:
        """The rest of `visible_to`, for a reading that the viewer is known to see."""
        if viewer.member:
            return self.in_group(viewer.group)
        if viewer.group.privacy == Privacy.PRIVATE:
            return self.none()
        return self.in_group(viewer.group).filter(audience=Audience.PUBLIC)

    def loose(self) -> Self:
        return self.filter(reading=None, links=None)


class Attachment(models.Model):
    """A figure or a document. It is on a reading, or texts link to it."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="attachments")
    uploader = models.ForeignKey(Member, models.RESTRICT, related_name="attachments")
    # A file with no reading and no link is loose, and `tidy` then deletes it from the storage too.
    reading = models.ForeignKey(Reading, models.SET_NULL, null=True, related_name="attachments")
    # Can only narrow who sees it: a paper in a public post stays in the group.
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.PUBLIC)

    # Texts link to the key, which unlike the id survives a move to another site.
    key = models.CharField(max_length=16, default=new_file_key)
    name = models.CharField(max_length=120)
    file = models.FileField(upload_to=stored_name)
    content_type = models.CharField(max_length=100)
    size = models.PositiveIntegerField()
    # Of the name and bytes as they were sent, so that a double click adds nothing.
    digest = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = AttachmentQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "key"], name="file_key_once")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("posts:file", args=[self.group.slug, self.key])

    @property
    def is_figure(self) -> bool:
        return self.content_type.startswith("image/")

    @property
    def markdown(self) -> str:
        label = "".join(" " if sign in "[]\\`$*" else sign for sign in self.name)
        return f"{'!' if self.is_figure else ''}[{label}]({self.get_absolute_url()})"

    def can_be_detached_by(self, member: Member) -> bool:
        return self.reading is not None and (
            member.pk == self.uploader_id or self.reading.is_run_by(member)
        )
