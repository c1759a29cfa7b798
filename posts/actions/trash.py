from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readinggroup.search import index
from readings.models import Reading

from ..mails import queue_removal_notice
from ..models import TRASH_KEEPS, Comment, Draft, Kind, Post
from .record import record_deleting, record_publishing
from .saving import update

BATCH = 500


@transaction.atomic
def delete_writing(*, actor: Member, writing: Post | Comment) -> None:
    """Move a post or comment to the trash. If an admin removes another's, its author is told."""
    is_removal = writing.author_id != actor.pk
    authorise(actor, writing, admin=is_removal)
    _lock(writing)
    if writing.deleted_at:
        return
    writing.deleted_at, writing.is_removed, writing.form_key = timezone.now(), is_removal, ""
    update(writing, "deleted_at", "is_removed", "form_key")
    index.remove("post" if isinstance(writing, Post) else "comment", writing.pk)
    if isinstance(writing, Post):
        record_deleting(writing, by=actor)
    if is_removal:
        queue_removal_notice(writing)


@transaction.atomic
def restore_writing(*, actor: Member, writing: Post | Comment) -> None:
    authorise(actor, writing)
    _lock(writing)
    if not writing.deleted_at:
        return
    if isinstance(writing, Post) and writing.is_emptied:
        raise Http404
    if not writing.can_be_restored_by(actor):
        raise PermissionDenied(_("An admin removed this, so only an admin can bring it back."))
    if isinstance(writing, Post) and writing.kind == Kind.SUMMARY:
        _require_no_other_summary(writing)
    # Undoing an admin's removal must not make its author late.
    handed_in_at = (writing.is_removed and writing.written_at) or timezone.now()
    writing.deleted_at, writing.is_removed = None, False
    update(writing, "deleted_at", "is_removed")
    if isinstance(writing, Post):
        record_publishing(writing, at=handed_in_at)
    if writing.is_searchable:
        index.put(writing.search_document())


def _require_no_other_summary(summary: Post) -> None:
    # Publishing a summary takes the same lock.
    reading = Reading.objects.select_for_update().get(pk=summary.serializable_value("reading"))
    if reading.posts.published().filter(kind=Kind.SUMMARY).exists():
        raise ValidationError(
            _(
                "That reading has another summary now. To bring this one back, delete the other "
                "first. Or copy what you need from here."
            )
        )


def _lock(writing: Post | Comment) -> None:
    """Wait for any other click to finish, and see what it did."""
    if not type(writing).objects.select_for_update().filter(pk=writing.pk).exists():
        raise Http404
    writing.refresh_from_db()


def empty_trash() -> None:
    """Really delete what has been in the trash long enough."""
    expired = Q(deleted_at__lt=timezone.now() - TRASH_KEEPS)
    with transaction.atomic():
        comments = Comment.objects.select_for_update().filter(expired)
        if ids := list(comments.values_list("pk", flat=True)[:BATCH]):
            Comment.objects.filter(pk__in=ids).delete()
    unused = ~Exists(Comment.objects.filter(post=OuterRef("pk")))
    due = (expired & Q(is_emptied=False)) | (Q(is_emptied=True) & unused)
    erase_posts(Post.objects.filter(due, deleted_at__isnull=False)[:BATCH])


@transaction.atomic
def erase_posts(posts: QuerySet[Post]) -> None:
    """Delete posts for good, with all that hangs on them but their comments.

    A post that has comments is replaced by an empty one with the same id.
    """
    erased = list(posts.select_for_update())
    if not erased:
        return
    ids = [post.pk for post in erased]
    discussed = set(Comment.objects.filter(post__in=ids).values_list("post", flat=True))
    index.remove("post", *ids)
    # An unsent edit would keep the post's text alive.
    Draft.objects.filter(post__in=ids, kind__in=Kind.values).delete()
    Post.objects.filter(pk__in=ids).delete()
    Post.objects.bulk_create(post.emptied() for post in erased if post.pk in discussed)
