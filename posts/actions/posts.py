from collections.abc import Sequence
from copy import copy
from typing import TypedDict, Unpack

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.text import checked_text
from readings.models import Reading
from readings.papers.citations import Citation
from readings.papers.models import Paper

from ..models import LINE_LENGTH, POST_LENGTH, Kind, Post, Revision
from .checks import audience_under, authorise_author, checked_body
from .claims import claimed_papers, settle_paper
from .record import record_publishing
from .saving import TEXT_FIELDS, add_once, follow_text, replacing, sent_before, update
from .tags import set_tags, tag_names


class Changes(TypedDict, total=False):
    """What is left out stays as it is."""

    text: str
    title: str
    takeaway: str
    paper: Paper | None
    other_paper: Citation | None
    tags: Sequence[str]
    group_only: bool


def publish_post(
    *,
    actor: Member,
    kind: str,
    text: str,
    reading: Reading | None = None,
    paper: Paper | None = None,
    other_paper: Citation | None = None,
    on_focus_paper: bool = False,
    title: str = "",
    takeaway: str = "",
    tags: Sequence[str] = (),
    group_only: bool = False,
    form_key: str = "",
) -> Post:
    """A commentary is on the paper that its author claimed, unless it is told otherwise."""
    authorise(actor, reading, paper)
    _check_kind(kind, reading)
    if kind == Kind.COMMENTARY and reading and not (paper or on_focus_paper):
        paper = next(iter(claimed_papers(actor, reading)), None)
    post = Post(
        group=actor.group,
        author=actor,
        kind=kind,
        reading=reading,
        paper=paper,
        audience=Audience.GROUP if group_only else audience_under(actor.group, reading),
        published_at=timezone.now(),
        form_key=form_key,
    )
    if twin := sent_before(post):
        # Of two devices that send one draft, either can keep it to the group.
        return change_post(actor=actor, post=twin, group_only=True) if group_only else twin
    names = tag_names(tags)
    _set_wording(post, title, text, takeaway)
    with transaction.atomic():
        settle_paper(post, other_paper)
        post = add_once(post)
        record_publishing(post, at=timezone.now())
        if names:
            set_tags(post, names)
    return post


def change_post(*, actor: Member, post: Post, base: str = "", **changes: Unpack[Changes]) -> Post:
    """Save an edit, and publish the post if it was not. `base` is the fingerprint edited from."""
    authorise_author(actor, post)
    authorise(actor, changes.get("paper"))
    base, post = base or post.fingerprint, copy(post)
    names = tag_names(changes.get("tags", ()))
    post.published_at = post.published_at or timezone.now()
    title, takeaway = changes.get("title", post.title), changes.get("takeaway", post.takeaway)
    _set_wording(post, title, changes.get("text", post.text), takeaway)
    with transaction.atomic():
        post.group.lock()  # Before the post's own lock, as merging papers takes them.
        with replacing(post, base) as stored:
            post.paper = changes.get("paper", stored.paper)
            settle_paper(post, changes.get("other_paper"))
            group_only = changes.get("group_only", stored.audience == Audience.GROUP)
            usual = audience_under(post.group, post.reading)
            post.audience = Audience.GROUP if group_only else usual
            is_retagged = "tags" in changes and set_tags(post, names)
            if is_retagged or _state(post) != _state(stored):
                _replace(stored, post)
    return post


def _state(post: Post) -> tuple[object, ...]:
    return post.wording, post.paper_id, post.audience, post.published_at is None


def _replace(stored: Post, post: Post) -> None:
    now = timezone.now()
    post.published_at, post.edited_at = stored.published_at or post.published_at, stored.edited_at
    if stored.published_at and stored.wording != post.wording:
        post.revisions.create(
            title=stored.title,
            text=stored.text,
            takeaway=stored.takeaway,
            written_at=stored.edited_at or stored.published_at,
        )
        post.edited_at = now
    update(post, "title", "takeaway", "paper", "audience", "published_at", *TEXT_FIELDS)
    if not stored.published_at:
        record_publishing(post, at=now)
    follow_text(post, former_html=stored.html if stored.published_at else "")


def restore_revision(*, actor: Member, revision: Revision) -> Post:
    """Bring back its text, and its title or takeaway if the edit that followed changed those.

    What this replaces goes into the history in its turn.
    """
    post = revision.post
    after = post.revisions.filter(pk__gt=revision.pk).order_by("pk").first() or post
    changes = Changes(text=revision.text)
    if revision.title != after.title:
        changes["title"] = revision.title
    if revision.takeaway != after.takeaway:
        changes["takeaway"] = revision.takeaway
    return change_post(actor=actor, post=post, **changes)


def pin_post(*, actor: Member, post: Post, is_pinned: bool = True) -> None:
    authorise(actor, post, admin=True)
    other_way = Post.objects.filter(pk=post.pk, is_pinned=not is_pinned)
    other_way.update(is_pinned=is_pinned, version=F("version") + 1)
    post.refresh_from_db(fields=["is_pinned", "version"])


def _check_kind(kind: str, reading: Reading | None) -> None:
    if kind == Kind.NOTE:
        return
    if kind not in {Kind.COMMENTARY, Kind.REFLECTION}:
        raise ValidationError({"kind": _("The kind must be commentary, reflection or note.")})
    if reading is None:
        raise ValidationError(_("A commentary or a reflection belongs to a reading."))
    if Step(kind) not in reading.steps:
        raise ValidationError(_("That step is off for this reading. Leave a comment or a note."))


def _set_wording(post: Post, title: str, text: str, takeaway: str) -> None:
    post.title = checked_text("title", " ".join(title.split()), LINE_LENGTH)
    post.takeaway = checked_text("takeaway", " ".join(takeaway.split()), LINE_LENGTH)
    post.set_text(checked_body(text, POST_LENGTH))
