"""Gives what an imported author wrote to the member who they really are."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet, RestrictedError
from django.utils import timezone
from django.utils.translation import gettext as _

from posts.models import Comment, Post
from readinggroup.groups.models import Group, Member
from readinggroup.groups.viewer import authorise
from readinggroup.search import index

from ..models import BlogAuthor
from .staging import STAGED, Row

BATCH = 200


class LinkedAlreadyError(ValidationError):
    pass


def unlinked_authors(group: Group) -> QuerySet[Member]:
    imported = BlogAuthor.objects.filter(group=group).values("member")
    return group.members.filter(pk__in=imported, user=None, email="").exclude(removed_at=STAGED)


def real_members(group: Group) -> QuerySet[Member]:
    return group.members.current().exclude(user=None, email="")


def link_author(*, actor: Member, author: Member, member: Member) -> None:
    """The writing moves in batches, so linking again completes a link that was cut short."""
    authorise(actor, author, member, admin=True)
    if not unlinked_authors(actor.group).contains(author):
        raise LinkedAlreadyError(_("%(name)s is linked already.") % {"name": author})
    if not real_members(actor.group).contains(member):
        raise ValidationError(_("Choose someone who has joined or been invited."))

    _move(Post.objects.select_related("paper"), author, member)
    _move(Comment.objects.all(), author, member)
    with transaction.atomic():
        led = list(author.leads.with_papers())
        author.leads.update(leader=member)
        for reading in led:
            reading.leader = member
        index.put(*(reading.search_document() for reading in led))
        for claim in author.claims.all():
            if member.claims.filter(reading=claim.reading_id, paper=claim.paper_id).exists():
                claim.delete()
        author.claims.update(member=member)
        BlogAuthor.objects.filter(member=author).update(member=member)
        try:
            author.delete()
        except RestrictedError:
            Member.objects.filter(pk=author.pk).update(removed_at=timezone.now())


def _move(rows: QuerySet[Row], author: Member, member: Member) -> None:
    while batch := list(rows.filter(author=author)[:BATCH]):
        for row in batch:
            row.author = member
        documents = [row.search_document() for row in batch if row.is_searchable]
        with transaction.atomic():
            moved = rows.filter(pk__in=[row.pk for row in batch])
            moved.update(author=member, version=F("version") + 1)
            index.put(*documents)
