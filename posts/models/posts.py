from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup.addresses import labelled
from readinggroup.groups.content import Audience, GroupQuerySet
from readinggroup.groups.models import Group, Member, Privacy
from readinggroup.groups.viewer import Viewer
from readinggroup.markup import RENDERER_VERSION, plain_text
from readinggroup.search.index import Document
from readings.models import Reading
from readings.papers.models import Paper

from .writing import Writing

POST_LENGTH = 100_000
LINE_LENGTH = 300
TAG_LENGTH = 100


class Kind(models.TextChoices):
    COMMENTARY = "commentary", _("Commentary")
    SUMMARY = "summary", _("Summary")
    REFLECTION = "reflection", _("Reflection")
    NOTE = "note", _("Note")


def tag_slug(name: str) -> str:
    """The same for "NLP" and "#nlp", but not for C, C++ and C#. Empty if there is no letter."""
    spelled = name.lstrip("#").replace("+", "p").replace("#", "sharp")
    return slugify(spelled, allow_unicode=True)[:TAG_LENGTH]


class Tag(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=TAG_LENGTH)
    slug = models.SlugField(max_length=TAG_LENGTH, allow_unicode=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "slug"], name="tag_once")]

    def __str__(self) -> str:
        return self.name


class PostQuerySet(GroupQuerySet["Post"]):
    def published(self) -> Self:
        return self.filter(published_at__isnull=False, deleted_at=None)

    def visible_to(self, viewer: Viewer) -> Self:
        posts = self.in_group(viewer.group).published()
        if viewer.member is None:
            if viewer.group.privacy != Privacy.PUBLIC:
                return self.none()
            posts = posts.filter(
                Q(reading=None) | Q(reading__audience=Audience.PUBLIC), audience=Audience.PUBLIC
            )
        return posts._not_held_back_from(viewer)

    def with_comments_open_to(self, viewer: Viewer) -> Self:
        """A deleted post's comments stay, for the members who could read them before."""
        if viewer.member is None:
            return self.visible_to(viewer)
        posts = self.in_group(viewer.group).filter(published_at__isnull=False)
        return posts._not_held_back_from(viewer)

    def _not_held_back_from(self, viewer: Viewer) -> Self:
        if viewer.group.post_first and not viewer.is_admin:
            return self.exclude(kind=Kind.COMMENTARY, reading__in=awaiting_commentary(viewer))
        return self


def awaiting_commentary(viewer: Viewer) -> models.QuerySet[Reading]:
    """The readings whose commentaries a post-first group still holds back from this viewer."""
    coming = Reading.objects.filter(group=viewer.group, meets_at__gt=timezone.now())
    if viewer.member is None:
        return coming
    if not viewer.member.takes_part:
        return coming.none()
    own = Post.objects.published().filter(author=viewer.member, kind=Kind.COMMENTARY)
    owed = coming.exclude(leader=viewer.member).exclude(pk__in=own.values("reading"))
    return owed.attended_by(viewer.member)


class Post(Writing):
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="posts")
    reading = models.ForeignKey(
        Reading, models.RESTRICT, null=True, blank=True, related_name="posts"
    )
    paper = models.ForeignKey(Paper, models.RESTRICT, null=True, blank=True, related_name="posts")
    title = models.CharField(_("title"), max_length=LINE_LENGTH, blank=True)
    takeaway = models.CharField(_("one-line takeaway"), max_length=LINE_LENGTH, blank=True)
    tags = models.ManyToManyField(Tag, blank=True, related_name="posts")
    is_pinned = models.BooleanField(default=False)
    # Deleted for good. The row is only there to hold the comments.
    is_emptied = models.BooleanField(default=False)

    # Without one the post is its author's alone, as a draft from an imported blog is.
    published_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = PostQuerySet.as_manager()

    class Meta(Writing.Meta):
        indexes = [
            *Writing.Meta.indexes,
            # The last two let the archive count posts without reading their long rows.
            models.Index(
                fields=["group", "-published_at", "-id", "deleted_at", "author"], name="post_stream"
            ),
            models.Index(fields=["author", "-published_at", "-id"], name="post_by_author"),
            models.Index(
                fields=["group", "-published_at"], condition=Q(is_pinned=True), name="post_pinned"
            ),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind=Kind.NOTE) | Q(reading__isnull=False), name="post_has_its_reading"
            ),
            *Writing.Meta.constraints,
        ]

    def __str__(self) -> str:
        return gettext("A deleted post") if self.deleted_at else self.heading

    def get_absolute_url(self) -> str:
        # The label would give a deleted post's title away.
        pk = self.pk if self.deleted_at else self.labelled_id
        return reverse("pages:post", args=[self.group.slug, pk])

    @property
    def heading(self) -> str:
        names = {"kind": Kind(self.kind).label, "author": self.author, "paper": self.paper}
        if self.title:
            return self.title
        if self.paper:
            return gettext("%(author)s on %(paper)s") % names
        return gettext("%(kind)s by %(author)s") % names

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.title or self.kind)

    @property
    def written_at(self) -> datetime | None:
        return self.published_at

    @property
    def wording(self) -> tuple[str, ...]:
        return self.title, self.text, self.takeaway

    def emptied(self) -> "Post":
        """An unsaved stand-in for this post, with none of its words."""
        return Post(
            pk=self.pk,
            group_id=self.group_id,
            kind=self.kind,
            author_id=self.author_id,
            reading_id=self.reading_id,
            published_at=self.published_at,
            deleted_at=self.deleted_at or timezone.now(),
            is_emptied=True,
            version=self.version + 1,
            renderer_version=RENDERER_VERSION,
        )

    def search_document(self) -> Document:
        return Document(
            kind="post",
            subkind=self.kind,
            id=self.pk,
            group_id=self.group_id,
            title=self.title or (self.paper.title if self.paper else ""),
            text=f"{self.takeaway} {plain_text(self.html)}",
            author_id=self.author_id,
            date=self.published_at or timezone.now(),
        )


class Revision(models.Model):
    """What a post said before an edit. Only its author sees it."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="revisions")
    title = models.CharField(max_length=LINE_LENGTH, blank=True)
    text = models.TextField(blank=True)
    takeaway = models.CharField(max_length=LINE_LENGTH, blank=True)
    written_at = models.DateTimeField()
