"""Which of a member's texts for one editor is the newest. Newest means typed last."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import F, Max, QuerySet
from django.db.models.functions import Coalesce

from .models import Comment, Draft, Post, PostQuerySet
from .models.drafts import Receipt
from .sheets import COMMENT, Place, Sheet


class Rival(NamedTuple):
    text: str
    # Its page, if it is a post or comment that sending would stand beside.
    url: str = ""


def draft_to_resume(place: Place, drafts: Sequence[Draft]) -> Draft | None:
    """The newest, but none that was typed before its author sent or discarded that text.

    Such a draft is kept, since it has words that are nowhere else, but opens only when asked for.
    """
    if not drafts:
        return None
    closed = Receipt.objects.filter(draft__in=drafts, closed_at__gt=F("draft__saved_at"))
    closed_ids, sent_at = set(closed.values_list("draft", flat=True)), _last_sent_at(place)
    current = [each for each in drafts if not (sent_at and each.saved_at < sent_at)]
    return next((each for each in current if each.pk not in closed_ids), None)


def newer_text(sheet: Sheet) -> Rival | None:
    """What another page saved or published here since this one opened, unseen by this one."""
    place = sheet.place
    if not (sheet.stamp or place.takes_one_text) or place.drafts.filter(stamp=sheet.stamp).exists():
        return None
    drafts = place.drafts.filter(saved_at__gt=sheet.opened_at).exclude(tab=sheet.tab)
    if draft := drafts.exclude(text__in=["", sheet.text]).order_by("saved_at").last():
        return Rival(draft.text)
    if place.is_edit:
        return None  # The action itself refuses a stale edit.
    sent = _sent_since(place, sheet.opened_at).exclude(form_key__startswith=sheet.text_key).last()
    return Rival(sent.text, sent.get_absolute_url()) if sent else None


def published_twin(sheet: Sheet) -> Post | None:
    """The post that this draft became, if it was sent with other details."""
    if sheet.place.is_edit or sheet.place.kind == COMMENT:
        return None
    twins = _posts_from(sheet.place).filter(form_key__startswith=sheet.text_key)
    return twins.exclude(form_key=sheet.form_key).last()


def _sent_since(place: Place, time: datetime) -> QuerySet[Post | Comment]:
    if place.kind != COMMENT:
        return _posts_from(place).published().filter(published_at__gt=time)
    under = Comment.objects.filter(post=place.post_id, reading=place.reading_id)
    return under.filter(author=place.author_id, deleted_at=None, created_at__gt=time)


def _last_sent_at(place: Place) -> datetime | None:
    if not place.takes_one_text:
        return None
    if place.comment_id:
        times = Comment.objects.filter(pk=place.comment_id).aggregate(last=Max("edited_at"))
    elif place.post_id:
        edited = Coalesce("edited_at", "published_at")
        times = Post.objects.filter(pk=place.post_id).aggregate(last=Max(edited))
    else:
        times = _posts_from(place).aggregate(last=Max("published_at"))
    last: datetime | None = times["last"]
    return last


def _posts_from(place: Place) -> PostQuerySet:
    return Post.objects.filter(author=place.author_id, kind=place.kind, reading=place.reading_id)
