from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from readinggroup.groups.content import Audience, GroupQuerySet
from readinggroup.groups.models import Member, Privacy
from readinggroup.groups.viewer import Viewer
from readinggroup.markup import plain_text
from readinggroup.search.index import Document
from readings.models import Reading

from .posts import Post, PostQuerySet
from .writing import Writing

COMMENT_LENGTH = 10_000


def comment_url(page: str, pk: int) -> str:
    """Asks for the whole thread, since later comments may push this one off the usual page."""
    return f"{page}?comments=all#comment-{pk}"


class CommentQuerySet(GroupQuerySet["Comment"]):
    def visible_to(self, viewer: Viewer) -> Self:
        posts = Post.objects.with_comments_open_to(viewer)
        readings = Reading.objects.visible_to(viewer)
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


def deleted_with_comments(viewer: Viewer) -> PostQuerySet:
    """The deleted posts that still have a page for this viewer, which shows only comments."""
    comments = Comment.objects.under_visible_parents(viewer).filter(post=models.OuterRef("pk"))
    posts = Post.objects.with_comments_open_to(viewer)
    return posts.filter(models.Exists(comments), deleted_at__isnull=False)


class Comment(Writing):
    author = models.ForeignKey(Member, models.RESTRICT, related_name="comments")
    # The database refuses to lose a comment's post. `erase_posts` puts an empty one in its stead.
    post = models.ForeignKey(
        Post, models.DO_NOTHING, null=True, blank=True, related_name="comments"
    )
    reading = models.ForeignKey(
        Reading, models.RESTRICT, null=True, blank=True, related_name="comments"
    )
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="replies"
    )
    created_at = models.DateTimeField(default=timezone.now)

    objects = CommentQuerySet.as_manager()

    class Meta(Writing.Meta):
        constraints = [
            models.CheckConstraint(
                condition=Q(post=None, reading__isnull=False) | Q(reading=None, post__isnull=False),
                name="comment_on_a_post_or_a_reading",
            ),
            *Writing.Meta.constraints,
        ]

    def get_absolute_url(self) -> str:
        return comment_url(self.on.get_absolute_url(), self.pk)

    @property
    def on(self) -> Post | Reading:
        on = self.post or self.reading
        assert on is not None
        return on

    @on.setter
    def on(self, on: Post | Reading) -> None:
        if isinstance(on, Post):
            self.post = on
        else:
            self.reading = on

    @property
    def written_at(self) -> datetime:
        return self.created_at

    def search_document(self) -> Document:
        return Document(
            kind="comment",
            id=self.pk,
            group_id=self.group_id,
            title="",
            text=plain_text(self.html),
            author_id=self.author_id,
            date=self.created_at,
        )
