"""Keeping unsent text. No page ever writes over text that it has not seen."""

from dataclasses import replace

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.content import Content
from readinggroup.groups.models import Member
from readings.models import Reading

from ..models import POST_LENGTH, Comment, Draft, Post
from ..sheets import COMMENT, Sheet, drafts_in, new_token

# Above the limit for a post, so that a text which is too long is kept until it is shortened.
DRAFT_LENGTH = 5 * POST_LENGTH
MOST_DRAFTS = 200


@transaction.atomic
def save_draft(*, actor: Member, sheet: Sheet) -> Sheet:
    """Save over the sheet's own draft, or beside it if another page has changed that since."""
    if actor.removed_at or actor.pk != sheet.place.author_id:
        raise Http404
    if sum(map(len, sheet.values.values())) > DRAFT_LENGTH:
        raise ValidationError(_("This is too long to keep as a draft. Copy it somewhere safe."))
    if not (sheet.text.strip() or sheet.values.get("title")):
        discard_draft(sheet=sheet)
        return replace(sheet, stamp="")
    stamp = new_token()
    fields = {
        "text": sheet.text,
        "details": sheet.details,
        "tab": sheet.tab,
        "stamp": stamp,
        "saved_at": timezone.now(),
    }
    # On a reload, the old page's last save can land after the new page has opened.
    twin = sheet.place.drafts.filter(text=sheet.text, details=sheet.details)
    if not (_own_draft(sheet).update(**fields) or twin.update(**fields)):
        if actor.drafts.count() >= MOST_DRAFTS:
            raise ValidationError(_("You have %d drafts. Discard some first.") % MOST_DRAFTS)
        Draft.objects.create(**vars(sheet.place) | _lost_parents(sheet), **fields)
    return replace(sheet, stamp=stamp)


def discard_draft(*, sheet: Sheet) -> None:
    """Also any draft that is just its beginning, which a reload in mid-save can leave behind."""
    # Looking is cheaper than waiting for a turn to write.
    if drafts := drafts_in(sheet.place):
        outgrown = [
            each.stamp
            for each in drafts
            if sheet.text.startswith(each.text) and each.details == sheet.details
        ]
        (_own_draft(sheet) | sheet.place.drafts.filter(stamp__in=outgrown)).delete()


def newer_text(sheet: Sheet) -> str | None:
    """What another page saved or published in this place, unseen by this one."""
    place = sheet.place
    if not (sheet.stamp or place.takes_one_text) or _own_draft(sheet).exists():
        return None
    drafts = place.drafts.exclude(text=sheet.text)
    if not (sheet.stamp and place.takes_one_text):
        drafts = drafts.filter(saved_at__gt=sheet.opened_at)
    if draft := drafts.order_by("saved_at").last():
        return draft.text
    if place.post_id or place.kind == COMMENT:
        return None  # The action itself refuses a stale edit.
    posts = Post.objects.published().filter(
        author=place.author_id,
        kind=place.kind,
        reading=place.reading_id,
        published_at__gt=sheet.opened_at,
    )
    post = posts.exclude(form_key=sheet.form_key).exclude(text=sheet.text).last()
    return post.text if post else None


def _own_draft(sheet: Sheet) -> QuerySet[Draft]:
    return sheet.place.drafts.filter(Q(tab=sheet.tab) | Q(stamp=sheet.stamp))


def _lost_parents(sheet: Sheet) -> dict[str, None]:
    """Text outlives a reading or a post that was deleted while it was being typed."""
    parents: dict[str, type[Content]] = {
        "reading_id": Reading,
        "post_id": Post,
        "comment_id": Comment,
    }
    return {
        name: None
        for name, model in parents.items()
        if (pk := getattr(sheet.place, name)) and not model._default_manager.filter(pk=pk).exists()
    }
