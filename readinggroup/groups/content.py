"""What readings, claims, posts and comments share: a group, an audience and rendered text."""

from typing import Any, Self, TypeVar

from django.apps import apps
from django.db import models
from django.db.models.fields.related_lookups import RelatedExact
from django.dispatch import Signal
from django.utils.safestring import SafeString, mark_safe

from readinggroup import markup

from .models import Group, Privacy

Row = TypeVar("Row", bound=models.Model)

# `actor` has saved the text of `content`, a reading or a claim. It is sent in the same transaction.
text_saved = Signal()


class Audience(models.TextChoices):
    GROUP = "group"
    PUBLIC = "public"

    @classmethod
    def of_writing(cls, group: Group) -> "Audience":
        return cls.PUBLIC if group.privacy == Privacy.PUBLIC else cls.GROUP

    @classmethod
    def of_schedule(cls, group: Group) -> "Audience":
        return cls.GROUP if group.privacy == Privacy.PRIVATE else cls.PUBLIC


@models.ForeignKey.register_lookup
class Commonly(RelatedExact):
    """`exact`, for a value that many rows share.

    SQLite takes any indexed value to match about ten rows. Unless told otherwise, it would
    walk a whole group's index to find the comments on one post, or the posts on one paper.
    """

    lookup_name = "commonly"

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        sql, params = RelatedExact(self.lhs, self.rhs).as_sql(compiler, connection)
        return f"likelihood({sql}, 0.05)" if connection.vendor == "sqlite" else sql, params


class GroupQuerySet(models.QuerySet[Row]):
    def in_group(self, group: Group) -> Self:
        """One group's rows. As with `group.posts`, each knows its group without a query."""
        rows = self.filter(group__commonly=group)
        field = self.model._meta.get_field("group")
        rows._known_related_objects = {field: {group.pk: group}}  # type: ignore[attr-defined]
        return rows


class Content(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="%(class)ss")
    # Stamped when made, so that opening a group up never exposes what was written before.
    audience = models.CharField(max_length=6, choices=Audience, default=Audience.GROUP)
    text = models.TextField(blank=True)
    html = models.TextField(blank=True)
    renderer_version = models.PositiveSmallIntegerField(default=0)

    class Meta:
        abstract = True

    def set_text(self, text: str) -> None:
        """Rendering can take seconds, so call this before opening a transaction."""
        self.text = text
        self.html = self.render(text) if text else ""
        self.renderer_version = markup.version_of(self.html)

    def render(self, text: str) -> str:
        return markup.render(text)

    @property
    def body(self) -> SafeString:
        return mark_safe(self.html)


def content_models() -> list[type[Content]]:
    return [model for model in apps.get_models() if issubclass(model, Content)]
