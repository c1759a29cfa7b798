from copy import copy

from django.http import Http404
from django.utils import timezone

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readings.models import Reading

from ..models import COMMENT_LENGTH, Comment, Post
from .checks import audience_under, authorise_author, checked_body
from .saving import TEXT_FIELDS, add_once, follow_text, replacing, update


def add_comment(
    *,
    actor: Member,
    on: Post | Reading,
    text: str,
    parent: Comment | None = None,
    group_only: bool = False,
    form_key: str = "",
) -> Comment:
    """A reply to a reply joins the same thread, so that threads stay one level deep."""
    authorise(actor, on, parent)
    comment = Comment(group=actor.group, author=actor, form_key=form_key)
    if isinstance(on, Post) and (on.deleted_at or not on.published_at):
        raise Http404
    comment.on = on
    if parent:
        if (parent.post_id, parent.reading_id) != (comment.post_id, comment.reading_id):
            raise Http404
        comment.parent = parent.parent or parent
    comment.audience = Audience.GROUP if group_only else audience_under(actor.group, on, parent)
    comment.set_text(checked_body(text, COMMENT_LENGTH))
    return add_once(comment)


def change_comment(
    *, actor: Member, comment: Comment, text: str, base: str = "", group_only: bool = False
) -> Comment:
    authorise_author(actor, comment)
    base, comment = base or comment.fingerprint, copy(comment)
    comment.set_text(checked_body(text, COMMENT_LENGTH))
    with replacing(comment, base) as stored:
        if stored.text != comment.text:
            comment.edited_at = timezone.now()
            # Words added while the group is private stay so when it opens again.
            comment.audience = Audience.GROUP if group_only else audience_under(actor.group, stored)
            update(comment, "audience", *TEXT_FIELDS)
            follow_text(comment, former_html=stored.html)
    return comment
