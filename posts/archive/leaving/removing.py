"""Removes what a member wrote, and nothing that anyone else did."""

from django.db import transaction
from django.db.models import Q, QuerySet

from posts.actions.trash import erase_posts
from posts.models import Comment, Post, Revision
from posts.summary.models import Part
from readinggroup.groups.models import Member
from readinggroup.search import index

from ..moving.erasing import erase_rows
from ..moving.tables import in_batches


def remove_private_writing(place: Member) -> None:
    """What only they could see: drafts, history, the trash, and files that nothing shows."""
    place.drafts.all().delete()
    erase_rows(Revision.objects.filter(post__author=place))
    _delete_comments(place.comments.exclude(deleted_at=None))
    _delete_posts(place.posts.filter(Q(published_at=None) | Q(deleted_at__isnull=False)))
    erase_rows(place.attachments.loose())


def remove_published_writing(place: Member) -> None:
    """A post that others have commented on stays as an empty page, to hold their comments."""
    erase_rows(place.attachments.all())
    _delete_comments(place.comments.all())
    _delete_posts(place.posts.all())
    with transaction.atomic():
        # Their wording of a summary stays in its draft after the summary itself has gone.
        Part.objects.filter(reading__leader=place, published_in=None).delete()
        place.claims.all().delete()
        place.suggestions.update(member=None)
        place.reasons.all().delete()


def _delete_comments(comments: QuerySet[Comment]) -> None:
    for batch in in_batches(comments):
        ids = [comment.pk for comment in batch]
        with transaction.atomic():
            index.remove("comment", *ids)
            Comment.objects.filter(pk__in=ids).delete()


def _delete_posts(posts: QuerySet[Post]) -> None:
    for batch in in_batches(posts):
        erase_posts(Post.objects.filter(pk__in=[post.pk for post in batch]))
