"""What the leader does to the draft, and members' marks."""

from collections.abc import Iterator, Sequence
from copy import copy

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from posts.actions.file_links import link_files_in_summary
from posts.actions.saving import TEXT_FIELDS, follow_text, update
from posts.models import Kind, Post
from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member
from readinggroup.groups.viewer import authorise
from readinggroup.text import checked_text
from readings.models import Reading

from . import notices
from .document import render_quotes
from .draft import Draft, fingerprint_of, sources
from .models import Mark, Part, Quote, Section
from .wording import keep_earlier_text, orphans_in

PART_LENGTH = 20_000


def reword_part(
    *,
    actor: Member,
    reading: Reading,
    key: str,
    text: str,
    seen: str,
    opened_with: Sequence[Quote] = (),
) -> None:
    """`seen` is the part's fingerprint as it was last shown, and `opened_with` its first quotes."""
    draft = _open(actor, reading)
    part = draft.part(key)
    text = checked_text("text", text, PART_LENGTH).strip()
    wording = "" if text == draft.drafted_text(part) else text
    if seen == fingerprint_of(part):
        _reword(reading, part, wording, opened_with)
    elif wording != part.text:
        raise ValidationError(
            _(
                "This part changed while you were editing. Compare your text with the new one, "
                "and save again to keep yours."
            )
        )


def restore_part(*, actor: Member, reading: Reading, key: str, seen: str | None = None) -> None:
    """Give up the leader's wording for what the posts say now."""
    part = _open(actor, reading).part(key)
    if part.text:
        _require_seen(part, seen)
        _reword(reading, part, "")


def keep_wording(*, actor: Member, reading: Reading, key: str, seen: str | None = None) -> None:
    """Turn down what a late or changed post offers."""
    part = _open(actor, reading).part(key)
    if part.text and part.is_visible and part.offer:
        _require_seen(part, seen)
        _reword(reading, part, part.text)


def drop_part(*, actor: Member, reading: Reading, key: str, is_dropped: bool = True) -> None:
    part = _open(actor, reading).part(key)
    part.is_dropped = is_dropped
    _arrange(reading, [part], "is_dropped")


def move_part(*, actor: Member, reading: Reading, key: str, by: int, past: str = "") -> None:
    """Within its section. Naming the part to move `past` makes a repeat harmless."""
    draft = _open(actor, reading)
    part = draft.part(key)
    siblings = [each for each in draft.parts if each.section == part.section]
    keys = [each.key for each in siblings]
    if past and past not in keys:
        raise ValidationError(_("The parts have changed since you opened the page. Try again."))
    start = keys.index(key)
    end = keys.index(past) if past else max(0, start + by)
    if (end - start) * by <= 0:
        return
    siblings.insert(end, siblings.pop(start))
    for position, each in enumerate(siblings):
        each.position = position
    _arrange(reading, siblings, "position")


def publish_summary(
    *,
    actor: Member,
    reading: Reading,
    name_awaited: bool = False,
    keep_to_group: bool = False,
    seen: str | None = None,
) -> Post:
    """Publish the draft as it stands, in place of what was published before.

    `seen` is the fingerprint of the draft as a page showed it.
    """
    draft = _open(actor, reading)
    if seen not in (None, draft.fingerprint):
        raise ValidationError(
            _("The draft has changed since you opened the page. Read it, then publish again.")
        )
    opening = draft.part(Section.OPENING)
    parts = [copy(part) for part in draft.kept(with_awaited=name_awaited)]
    if not opening.text and not any(part.quotes or part.text for part in parts):
        raise ValidationError(_("There is nothing to publish yet. Add some words of your own."))
    for part in parts:
        if part.section == Section.OVERVIEW and not part.text:
            part.quotes = []  # It is counted for each viewer.
    render_quotes(quote for part in parts for quote in part.quotes)
    opening.set_text(opening.text)
    audiences = {Audience.of_writing(actor.group), reading.audience}
    is_public = audiences == {Audience.PUBLIC} and not keep_to_group
    with transaction.atomic():
        _lock(reading)
        if post := _published_already(Draft(reading, actor), opening, parts, is_public=is_public):
            return post
        post = _save_post(actor, reading, opening, is_public=is_public)
        post.parts.all().delete()
        for position, part in enumerate(parts):
            part.published_in, part.position = post, position
        _create(parts)
        link_files_in_summary(post, writer=actor, passages=_passages(parts))
        _touched(reading).filter(section=Section.OPENING, text=opening.text).delete()
    return post


def mark_post(*, actor: Member, post: Post, is_marked: bool = True) -> None:
    """Say whether the member would like to discuss the post at the meeting."""
    authorise(actor, post)
    if not is_marked:
        Mark.objects.filter(member=actor, post=post).delete()
    elif post.reading_id is None:
        raise ValidationError(_("Only a post that belongs to a meeting can be marked."))
    else:
        Mark.objects.get_or_create(member=actor, post=post)


def _open(actor: Member, reading: Reading) -> Draft:
    authorise(actor, reading)
    return Draft(reading, actor)


def _require_seen(part: Part, seen: str | None) -> None:
    if seen not in (None, fingerprint_of(part)):
        raise ValidationError(
            _("This part has changed since you opened the page. Read it, then choose again.")
        )


def _lock(reading: Reading) -> None:
    """One change to a reading's summary at a time, so a double click publishes once."""
    Reading.objects.select_for_update().only("pk").get(pk=reading.pk)


def _published_already(
    draft: Draft, opening: Part, parts: list[Part], *, is_public: bool
) -> Post | None:
    """The summary, if publishing would do nothing but mark it as edited."""
    post = draft.post
    if post is None or (post.audience == Audience.PUBLIC and not is_public):
        return None
    # A part whose post is in the trash is not shown, but would come back with it.
    return (
        post if draft.has_published(opening, parts) and post.parts.count() == len(parts) else None
    )


def _save_post(actor: Member, reading: Reading, opening: Part, *, is_public: bool) -> Post:
    """The post holds only the leader's own words. Its audience can narrow, but never widen."""
    now = timezone.now()
    post = Draft(reading, actor).post or Post(
        group=actor.group,
        reading=reading,
        author=actor,
        kind=Kind.SUMMARY,
        audience=Audience.PUBLIC,
    )
    former_html = post.html
    post.text, post.html = opening.text, opening.html
    post.renderer_version = opening.renderer_version
    if not is_public:
        post.audience = Audience.GROUP
    if post.pk:
        post.edited_at = now
        update(post, "audience", *TEXT_FIELDS)
    else:
        post.published_at = now
        post.save()
        notices.tell_chat(post, reading)
    follow_text(post, former_html=former_html)
    return post


def _passages(parts: list[Part]) -> Iterator[tuple[str, list[Post]]]:
    for part in parts:
        if part.text:
            yield part.text, [quote.post for quote in part.quotes]
        else:
            yield from ((quote.text, [quote.post]) for quote in part.quotes)


def _touched(reading: Reading) -> QuerySet[Part]:
    return Part.objects.filter(reading=reading, published_in=None)


def _reword(reading: Reading, part: Part, text: str, opened_with: Sequence[Quote] = ()) -> None:
    """A reworded part holds on to the quotes that it replaced, to notice when they change."""
    held = [*part.quotes, *opened_with]
    if orphans := orphans_in(text, held, sources(part)):
        refusal = _("Take this out of your wording, since its post was deleted or moved: %s")
        raise ValidationError(refusal % " ".join(f"“{each}”" for each in orphans))
    part.set_text(text)
    part.quotes, part.has_lost_source = sources(part) if text else [], False
    for quote in part.quotes:
        keep_earlier_text(quote, text, held)
    render_quotes(part.quotes)
    with transaction.atomic():
        _lock(reading)
        before = [row for row in _touched(reading).order_by("pk") if row.key == part.key]
        if before:
            part.position, part.is_dropped = before[0].position, before[0].is_dropped
        Part.objects.filter(pk__in=[row.pk for row in before]).delete()
        _create([part])


def _arrange(reading: Reading, parts: list[Part], field: str) -> None:
    """Writes no wording, so it cannot undo an edit made at the same moment."""
    parts = [part for part in parts if part.section != Section.OPENING]
    with transaction.atomic():
        _lock(reading)
        # Their rows may have been made, or made anew, since the draft was read.
        stored = {row.key: row.pk for row in _touched(reading).order_by("-pk")}
        for part in parts:
            part.pk = stored.get(part.key)
        Part.objects.bulk_update([part for part in parts if part.pk], [field])
        Part.objects.bulk_create([part for part in parts if not part.pk])


def _create(parts: list[Part]) -> None:
    for part in parts:
        part.pk = None
    Part.objects.bulk_create(parts)
    Quote.objects.bulk_create(
        Quote(
            group_id=part.group_id,
            part=part,
            post_id=quote.post_id,
            text=quote.text,
            earlier_text=quote.earlier_text,
            html=quote.html,
            renderer_version=quote.renderer_version,
        )
        for part in parts
        for quote in part.quotes
    )
