"""Mail about replies, mentions and removals."""

from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.addresses import absolute
from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.notifications.composers import member_mail
from readinggroup.groups.prepared import prepared
from readinggroup.groups.viewer import Viewer
from readinggroup.markup import plain_text
from readinggroup.outbox.messages import Mail

from .mentions import mentioned_in
from .models import Comment, Post

STILL_NEWS = timedelta(days=3)
QUOTED_WORDS = 300
MODELS: dict[str, type[Post] | type[Comment]] = {"post": Post, "comment": Comment}


def queue_news_of(writing: Post | Comment, *, former_html: str) -> None:
    """Tell those whom a text newly mentions or answers. Other edits send nothing."""
    told = mentioned_in(writing.html, writing.group) - mentioned_in(former_html, writing.group)
    if isinstance(writing, Comment) and not former_html:
        told |= _answered_by(writing)
    told.discard(writing.author_id)
    if told:
        kind = writing._meta.model_name
        notify(
            members=_members(writing.group_id, frozenset(told)),
            key=f"news:{kind}:{writing.pk}",
            composer=reply_or_mention,
            expires_at=timezone.now() + STILL_NEWS,
            kind=kind,
            pk=writing.pk,
        )


@prepared
def _members(group_id: int, ids: frozenset[int]) -> QuerySet[Member]:
    return Member.objects.filter(group=group_id, pk__in=sorted(ids))


def _answered_by(comment: Comment) -> set[int]:
    on = comment.on
    members = {on.author_id if isinstance(on, Post) else on.leader_id}
    if comment.parent:
        replies = comment.parent.replies.filter(deleted_at=None)
        members |= {comment.parent.author_id, *replies.values_list("author", flat=True)}
    return {pk for pk in members if pk}


@member_mail("reply_or_mention")
def reply_or_mention(member: Member, *, kind: str, pk: int) -> Mail | None:
    visible: QuerySet[Post | Comment] = MODELS[kind].objects.visible_to(Viewer.of(member))
    writing = visible.select_related("author").filter(pk=pk).first()
    if writing is None:
        return None
    if member.pk in mentioned_in(writing.html, member.group):
        subject = _("%(name)s mentioned you: %(title)s")
    elif isinstance(writing, Post):
        return None
    elif writing.parent_id:
        subject = _("%(name)s replied: %(title)s")
    else:
        subject = _("%(name)s commented: %(title)s")
    title = writing.on if isinstance(writing, Comment) else writing
    return Mail(
        subject=subject % {"name": writing.author, "title": title},
        template="posts/mail/news",
        context={
            "author": writing.author,
            "title": title,
            "quotation": _opening(writing),
            "action_url": absolute(writing.get_absolute_url()),
            "action_label": _("Read and reply"),
        },
    )


def queue_removal_notice(writing: Post | Comment) -> None:
    kind = writing._meta.model_name
    notify(
        members=[writing.author],
        key=f"removal:{kind}:{writing.pk}:{writing.version}",
        composer=removal,
        expires_at=timezone.now() + STILL_NEWS,
        kind=kind,
        pk=writing.pk,
    )


@member_mail("removal")
def removal(member: Member, *, kind: str, pk: int) -> Mail | None:
    removed: QuerySet[Post | Comment] = MODELS[kind].objects.filter(author=member, is_removed=True)
    writing = removed.filter(pk=pk).first()
    if writing is None:
        return None
    is_post = isinstance(writing, Post)
    return Mail(
        subject=_("An admin removed your post") if is_post else _("An admin removed your comment"),
        template="posts/mail/removal",
        context={
            "quotation": _opening(writing),
            "gone_at": writing.gone_at,
            "action_url": absolute(reverse("posts:mine", args=[member.group.slug])) + "#trash",
            "action_label": _("See your text"),
        },
    )


def _opening(writing: Post | Comment) -> str:
    words = plain_text(writing.html).split(" ")
    return " ".join(words[:QUOTED_WORDS]) + (" …" if len(words) > QUOTED_WORDS else "")
