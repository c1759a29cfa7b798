from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from readinggroup.addresses import labelled
from readinggroup.groups.content import GroupQuerySet
from readinggroup.groups.models import URL_LENGTH, Group
from readinggroup.groups.viewer import Viewer


class PaperQuerySet(GroupQuerySet["Paper"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """The library is for members. Others meet a paper only through a reading or a post."""
        return self.in_group(viewer.group) if viewer.member else self.none()


class Paper(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="papers")
    title = models.CharField(_("title"), max_length=500, blank=True)
    authors = models.JSONField(_("authors"), default=list, blank=True)
    venue = models.CharField(_("venue"), max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(_("year"), null=True, blank=True)
    abstract = models.TextField(_("abstract"), blank=True)
    url = models.URLField(_("link"), max_length=URL_LENGTH, blank=True)
    pdf_url = models.URLField(_("PDF link"), max_length=URL_LENGTH, blank=True)
    doi = models.CharField(_("DOI"), max_length=300, blank=True)
    arxiv_id = models.CharField(_("arXiv id"), max_length=40, blank=True)
    # Set while a look-up is still to come.
    look_up_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = PaperQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title or self.url

    def get_absolute_url(self) -> str:
        return reverse("library:paper", args=[self.group.slug, self.labelled_id])

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.title)
