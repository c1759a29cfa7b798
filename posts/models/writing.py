"""What posts and comments share."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, ClassVar

from django.db import models
from django.db.models import Q
from django.urls import reverse

from readinggroup import markup
from readinggroup.groups.content import Content
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import Viewer
from readinggroup.markup.mentions import unclear_mentions, with_mentions, without_mentions
from readinggroup.markup.names import Meanings
from readinggroup.search.index import Document

from ..fingerprints import fingerprint

if TYPE_CHECKING:
    from .mentions import Mention

TRASH_KEEPS = timedelta(days=30)


def person_url(group: Group, member_id: int) -> str:
    """Without the name, which can change."""
    return reverse("pages:person", args=[group.slug, member_id])


def addresses_of(meanings: Meanings, group: Group) -> dict[str, str | None]:
    return {name: person_url(group, pk) if pk else None for name, pk in meanings.items()}


class Writing(Content):
    mentions: "models.Manager[Mention]"

    # Rises with every change, so that pages can cache by it.
    version = models.PositiveIntegerField(default=1)
    edited_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # Set when an admin, and not the author, deleted it.
    is_removed = models.BooleanField(default=False)
    # Names the entry of an imported blog, so that importing twice adds nothing.
    import_key = models.CharField(max_length=64, blank=True)
    # Names the form that sent it, so that a double click adds nothing.
    form_key = models.CharField(max_length=32, blank=True)

    class Meta:
        abstract = True
        indexes = [
            models.Index(
                fields=["deleted_at"], condition=Q(deleted_at__isnull=False), name="%(class)s_trash"
            ),
            models.Index(fields=["renderer_version"], name="%(class)s_by_renderer"),
        ]
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(
                fields=["group", "import_key"],
                condition=~Q(import_key=""),
                name="%(class)s_imported_once",
            ),
            models.UniqueConstraint(
                fields=["author", "form_key"], condition=~Q(form_key=""), name="%(class)s_sent_once"
            ),
        ]

    def render(self, text: str) -> str:
        # The salt keeps footnote ids apart when a page shows the same text twice.
        salt = str(self.written_at.timestamp()) if self.written_at else ""
        html = markup.render(text, salt=salt)
        if self.pk and "@" in html:
            # Only saving a text decides whom its names mean, so rendering it again changes nobody.
            meanings = dict(self.mentions.values_list("name", "member"))
            return with_mentions(html, addresses_of(meanings, self.group))
        return html

    def show_to(self, viewer: Viewer) -> None:
        """For an outsider, mentions lose their links, which say who is a member. Never save it."""
        if viewer.member is None:
            self.html = without_mentions(self.html)

    @property
    def written_at(self) -> datetime | None:
        raise NotImplementedError

    def search_document(self) -> Document:
        raise NotImplementedError

    @property
    def wording(self) -> tuple[str, ...]:
        return (self.text,)

    @property
    def fingerprint(self) -> str:
        """Changes with the words alone, where `version` also follows a pin or a new renderer."""
        return fingerprint(*self.wording)

    @property
    def is_searchable(self) -> bool:
        return self.written_at is not None and self.deleted_at is None

    @property
    def is_plain(self) -> bool:
        return markup.is_plain(self.html)

    @property
    def unclear_mentions(self) -> list[tuple[str, None]]:
        """As `posts/_unclear_mentions.html` takes them. Only the preview offers choices."""
        return [(name, None) for name in unclear_mentions(self.html)]

    @property
    def gone_at(self) -> datetime | None:
        return self.deleted_at and self.deleted_at + TRASH_KEEPS

    def can_be_restored_by(self, member: Member) -> bool:
        return (
            member.is_admin if self.is_removed else member.pk == self.serializable_value("author")
        )
