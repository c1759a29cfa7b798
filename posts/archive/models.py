from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from readinggroup.accounts.models import NAME_LENGTH, new_key
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Group, Member

from .blogs.report import Report


def upload_path(run: "BlogImport", name: str) -> str:
    return f"imports/{new_key()}"


class BlogImport(models.Model):
    """One run of a blog import. Its file holds drafts and addresses, so it is kept only briefly."""

    class Status(models.TextChoices):
        PREVIEWED = "previewed", _("Previewed")
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    group = models.ForeignKey(Group, models.CASCADE, related_name="blog_imports")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=upload_path, blank=True)
    # Which blog, of a zip that holds several.
    blog = models.CharField(max_length=255, blank=True)
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.GROUP)
    created_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=9, choices=Status, default=Status.PREVIEWED)
    # When a worker should take it: at once if queued, and when its lease ends if running.
    due_at = models.DateTimeField(null=True, blank=True, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    saved = models.PositiveIntegerField(default=0)
    summary = models.JSONField(default=dict)
    error = models.TextField(blank=True)

    def get_absolute_url(self) -> str:
        return reverse("archive:import_run", args=[self.group.slug, self.pk])

    @property
    def report(self) -> Report:
        return Report(**self.summary)

    def delete_file(self) -> None:
        self.file.delete(save=False)
        BlogImport.objects.filter(pk=self.pk).update(file="")


class BlogAuthor(models.Model):
    """Who a name on an imported blog stands for, so that a later import agrees with the last."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="blog_authors")
    name = models.CharField(max_length=NAME_LENGTH)
    member = models.ForeignKey(Member, models.CASCADE, related_name="blog_names")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "name"], name="blog_author_once")]
