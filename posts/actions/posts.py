from collections.abc import Sequence
from copy import copy

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member, Step
from readinggroup.groups.viewer import authorise
from readinggroup.text import checked_text
from readings.models import Claim, Reading
from readings.papers.models import Paper

from ..models import LINE_LENGTH, POST_LENGTH, TAG_LENGTH, Kind, Post, Revision, Tag, tag_slug
from .checks import audience_under, authorise_author, checked_body
from .record import record_publishing
from .saving import TEXT_FIELDS, add_once, follow_text, replacing, sent_before, update

MOST_TAGS = 50
EDITED_FIELDS = ("title", "takeaway", "paper", "audience", "published_at", *TEXT_FIELDS)


def publish_post(
    *,
    actor: Member,
    kind: str,
    text: str,
    reading: Reading | None = None,
    paper: Paper | None = None,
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
        return twin
    names = _tag_names(tags)
    _set_wording(post, title, text, takeaway)
    with transaction.atomic():
        post = add_once(post)
        record_publishing(post, at=timezone.now())
        if names:
            post.tags.set(_tags(post, names))
    return post


def claimed_papers(member: Member, reading: Reading) -> list[Paper]:
    """The member's related papers, starting with those that still lack their commentary."""
    claims = Claim.objects.filter(member=member, reading=reading).select_related("paper")
    papers = [claim.paper for claim in claims.order_by("pk")]
    if len(papers) > 1:
        own = member.posts.published().filter(reading=reading, kind=Kind.COMMENTARY)
        written = set(own.values_list("paper", flat=True))
        papers.sort(key=lambda paper: paper.pk in written)
    return papers


def change_post(
    *,
    actor: Member,
    post: Post,
    text: str,
    title: str,
    takeaway: str,
    paper: Paper | None,
    tags: Sequence[str] | None = None,
    group_only: bool | None = None,
    base: str = "",
) -> Post:
    """Save an edit, and publish the post if it was not. `base` is the fingerprint edited from."""
    authorise_author(actor, post)
    authorise(actor, paper)
    base, post, now = base or post.fingerprint, copy(post), timezone.now()
    names = _tag_names(tags or ())
    post.paper, post.published_at = paper, post.published_at or now
    if group_only is None:
        group_only = post.audience == Audience.GROUP
    post.audience = Audience.GROUP if group_only else audience_under(post.group, post.reading)
    _set_wording(post, title, text, takeaway)
    with replacing(post, base) as stored:
        if stored.published_at and stored.wording != post.wording:
            post.revisions.create(
                title=stored.title,
                text=stored.text,
                takeaway=stored.takeaway,
                written_at=stored.edited_at or stored.published_at,
            )
            post.edited_at = now
        update(post, *EDITED_FIELDS)
        if not stored.published_at:
            record_publishing(post, at=now)
        if tags is not None:
            post.tags.set(_tags(post, names))
        follow_text(post, former_html=stored.html if stored.published_at else "")
    return post


def restore_revision(*, actor: Member, revision: Revision) -> Post:
    """The text that this replaces goes into the history in its turn."""
    return change_post(
        actor=actor,
        post=revision.post,
        text=revision.text,
        title=revision.title,
        takeaway=revision.takeaway,
        paper=revision.post.paper,
    )


def pin_post(*, actor: Member, post: Post, is_pinned: bool = True) -> None:
    authorise(actor, post, admin=True)
    post.is_pinned = is_pinned
    update(post, "is_pinned")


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


def _tag_names(typed: Sequence[str]) -> dict[str, str]:
    """Names by slug, so that "NLP" and "#nlp" are one tag."""
    if len(typed) > MOST_TAGS:
        raise ValidationError({"tags": _("A post can have %d tags at most.") % MOST_TAGS})
    names: dict[str, str] = {}
    for each in typed:
        name = checked_text("tags", " ".join(each.split()).lstrip("#"), TAG_LENGTH)
        if slug := tag_slug(name):
            names.setdefault(slug, name)
        elif name:
            raise ValidationError({"tags": _("Each tag needs a letter or a digit.")})
    return names


def _tags(post: Post, names: dict[str, str]) -> list[Tag]:
    new = [Tag(group=post.group, slug=slug, name=name) for slug, name in names.items()]
    Tag.objects.bulk_create(new, ignore_conflicts=True)
    return list(post.group.tags.filter(slug__in=names))
