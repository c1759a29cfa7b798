from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readinggroup.search import index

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
    writing.deleted_at, writing.is_removed, writing.form_key = timezone.now(), is_removal, ""
    update(writing, "deleted_at", "is_removed", "form_key")
    index.remove("post" if isinstance(writing, Post) else "comment", writing.pk)
    if isinstance(writing, Post):
        record_deleting(writing)
    if is_removal:
        queue_removal_notice(writing)


@transaction.atomic
def restore_writing(*, actor: Member, writing: Post | Comment) -> None:
    authorise(actor, writing)
    if not writing.can_be_restored_by(actor):
        raise PermissionDenied(_("An admin removed this, so only an admin can bring it back."))
    writing.deleted_at, writing.is_removed = None, False
    update(writing, "deleted_at", "is_removed")
    if isinstance(writing, Post):
        record_publishing(writing, at=timezone.now())
    if writing.is_searchable:
        index.put(writing.search_document())


def empty_trash() -> None:
    """Really delete what has been in the trash long enough, with its history and comments."""
    expired = Q(deleted_at__lt=timezone.now() - TRASH_KEEPS)
    with transaction.atomic():
        posts = list(Post.objects.filter(expired).values_list("pk", flat=True)[:BATCH])
        comments = list(Comment.objects.filter(expired).values_list("pk", flat=True)[:BATCH])
        if not (posts or comments):
            return
        comments += Comment.objects.filter(post__in=posts).values_list("pk", flat=True)
        index.remove("comment", *comments)
        # An unsent edit would keep the post's text alive.
        Draft.objects.filter(post__in=posts, kind__in=Kind.values).delete()
        Comment.objects.filter(pk__in=comments).delete()
        Post.objects.filter(pk__in=posts).delete()
