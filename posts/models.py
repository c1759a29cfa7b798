from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from readinggroup.addresses import labelled
from readinggroup.groups.content import Audience, Content, GroupQuerySet
from readinggroup.groups.models import Group, Member, Privacy
from readinggroup.groups.viewer import Viewer
from readings.models import Reading
from readings.papers.models import Paper


class Kind(models.TextChoices):
    COMMENTARY = "commentary", _("Commentary")
    SUMMARY = "summary", _("Summary")
    REFLECTION = "reflection", _("Reflection")
    NOTE = "note", _("Note")


class Tag(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=100, allow_unicode=True)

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
        if viewer.group.post_first and not viewer.is_admin:
            posts = posts.exclude(kind=Kind.COMMENTARY, reading__in=awaiting_commentary(viewer))
        return posts


def awaiting_commentary(viewer: Viewer) -> models.QuerySet[Reading]:
    """The readings whose commentaries a post-first group still holds back from this viewer."""
    coming = Reading.objects.filter(group=viewer.group, meets_at__gt=timezone.now())
    if viewer.member is None:
        return coming
    if not viewer.member.takes_part:
        return coming.none()
    own = Post.objects.published().filter(author=viewer.member, kind=Kind.COMMENTARY)
    return coming.exclude(leader=viewer.member).exclude(pk__in=own.values("reading"))


class Post(Content):
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(Member, models.RESTRICT, related_name="posts")
    reading = models.ForeignKey(
        Reading, models.RESTRICT, null=True, blank=True, related_name="posts"
    )
    paper = models.ForeignKey(Paper, models.RESTRICT, null=True, blank=True, related_name="posts")
    title = models.CharField(_("title"), max_length=300, blank=True)
    takeaway = models.CharField(_("one-line takeaway"), max_length=300, blank=True)
    tags = models.ManyToManyField(Tag, blank=True, related_name="posts")
    is_pinned = models.BooleanField(default=False)

    # Rises with every change to the row.
    version = models.PositiveIntegerField(default=1)
    published_at = models.DateTimeField(null=True, blank=True)
    edited_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # Names the entry of an imported blog, so that importing twice adds nothing.
    import_key = models.CharField(max_length=64, blank=True)

    objects = PostQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["group", "-published_at", "-id"], name="post_stream"),
            models.Index(fields=["author", "-published_at", "-id"], name="post_by_author"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(kind=Kind.NOTE) | Q(reading__isnull=False), name="post_has_its_reading"
            ),
            models.UniqueConstraint(
                fields=["group", "import_key"],
                condition=~Q(import_key=""),
                name="post_imported_once",
            ),
        ]

    def __str__(self) -> str:
        names = {"kind": Kind(self.kind).label, "author": self.author, "paper": self.paper}
        if self.title:
            return self.title
        if self.paper:
            return gettext("%(author)s on %(paper)s") % names
        return gettext("%(kind)s by %(author)s") % names

    def get_absolute_url(self) -> str:
        return reverse("pages:post", args=[self.group.slug, self.labelled_id])

    @property
    def labelled_id(self) -> str:
        return labelled(self.pk, self.title or self.kind)


class CommentQuerySet(GroupQuerySet["Comment"]):
    def visible_to(self, viewer: Viewer) -> Self:
        posts, readings = Post.objects.visible_to(viewer), Reading.objects.visible_to(viewer)
        return self.under_visible_parents(viewer).filter(
            Q(models.Exists(posts.filter(pk=models.OuterRef("post"))))
            | Q(models.Exists(readings.filter(pk=models.OuterRef("reading"))))
        )

    def under_visible_parents(self, viewer: Viewer) -> Self:
        """The rest of `visible_to`, for a post or reading that the viewer is known to see."""
        comments = self.in_group(viewer.group).filter(deleted_at=None)
        if viewer.member:
            return comments
        if viewer.group.privacy != Privacy.PUBLIC:
            return self.none()
        return comments.filter(
            Q(parent=None) | Q(parent__audience=Audience.PUBLIC), audience=Audience.PUBLIC
        )


class Comment(Content):
    author = models.ForeignKey(Member, models.RESTRICT, related_name="comments")
    post = models.ForeignKey(Post, models.CASCADE, null=True, blank=True, related_name="comments")
    reading = models.ForeignKey(
        Reading, models.RESTRICT, null=True, blank=True, related_name="comments"
    )
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="replies"
    )
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    edited_at = models.DateTimeField(null=True, blank=True)
    deleted_at = models.DateTimeField(null=True, blank=True)
    import_key = models.CharField(max_length=64, blank=True)

    objects = CommentQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(post=None, reading__isnull=False) | Q(reading=None, post__isnull=False),
                name="comment_on_a_post_or_a_reading",
            ),
            models.UniqueConstraint(
                fields=["group", "import_key"],
                condition=~Q(import_key=""),
                name="comment_imported_once",
            ),
        ]
