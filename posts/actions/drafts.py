"""Keeping unsent text.

No page ever writes over text that it has not seen, and nothing that a page typed counts twice.
"""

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
from ..models.drafts import Receipt
from ..sheets import SEAL_LASTS, Sheet, drafts_in, new_token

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
    receipt = _locked_receipt(sheet)
    draft = _own_drafts(sheet).first()
    if not sheet.typed or sheet.typed > receipt.typed:
        receipt.draft = draft = _store(sheet, over=draft)
        receipt.typed = max(sheet.typed, receipt.typed)
        receipt.save()
    elif draft and sheet.typed < receipt.typed:
        # A form that is sent again, as by a reload, must not show its older words.
        sheet = sheet.with_values(**draft.details, text=draft.text)
    return replace(sheet, stamp=draft.stamp if draft else "")


@transaction.atomic
def discard_draft(*, actor: Member, draft: Draft, stamp: str) -> None:
    """`stamp` names the text that the member was shown, since a list of drafts can be stale."""
    _lock(actor.pk)
    drafts = actor.drafts.filter(pk=draft.pk)
    if drafts.exclude(stamp=stamp).exists():
        raise ValidationError(_("That draft has changed since, so it is kept. Here it is again."))
    _close(drafts)
    drafts.delete()


def finish_draft(*, sheet: Sheet) -> None:
    """The sheet is sent, so its draft goes, with any other that is just its beginning."""
    drafts = drafts_in(sheet.place)
    if not (drafts or sheet.typed):
        return  # Looking is cheaper than waiting for a turn to write.
    outgrown = [
        each.stamp
        for each in drafts
        if sheet.text.startswith(each.text) and each.details == sheet.details
    ]
    with transaction.atomic():
        receipt = _locked_receipt(sheet)
        if sheet.typed > receipt.typed:
            receipt.typed = sheet.typed
            receipt.save()
        sent = _own_drafts(sheet) | sheet.place.drafts.filter(stamp__in=outgrown)
        _close(sheet.place.drafts if sheet.place.takes_one_text else sent)
        sent.delete()


def _store(sheet: Sheet, *, over: Draft | None) -> Draft | None:
    if sheet.is_blank:
        if over:
            over.receipts.update(closed_at=sheet.typed_at)
            over.delete()
        return None
    if over and (over.text, over.details) == (sheet.text, sheet.details):
        return over
    if over is None:
        if twin := sheet.place.drafts.filter(text=sheet.text, details=sheet.details).first():
            return twin
        if Draft.objects.filter(author=sheet.place.author_id).count() >= MOST_DRAFTS:
            raise ValidationError(_("You have %d drafts. Discard some first.") % MOST_DRAFTS)
    draft = over or Draft(**vars(sheet.place) | _lost_parents(sheet))
    draft.text, draft.details, draft.saved_at = sheet.text, sheet.details, sheet.typed_at
    draft.tab, draft.stamp, draft.origin = sheet.tab, new_token(), sheet.origin or sheet.tab
    draft.save()
    return draft


def _own_drafts(sheet: Sheet) -> QuerySet[Draft]:
    """The one that this page saved last, or whose latest text it has seen."""
    return Draft.objects.filter(
        Q(tab=sheet.tab) | Q(stamp=sheet.stamp), author=sheet.place.author_id
    )


def _close(drafts: QuerySet[Draft]) -> None:
    Receipt.objects.filter(draft__in=drafts).update(closed_at=timezone.now())


def _lock(member_id: int) -> None:
    """One member's saves take turns."""
    Member.objects.select_for_update(no_key=True).values("pk").get(pk=member_id)


def _locked_receipt(sheet: Sheet) -> Receipt:
    _lock(sheet.place.author_id)
    receipt, is_new = Receipt.objects.get_or_create(tab=sheet.tab)
    if is_new:
        # Those pages' seals have run out, so nothing more can come from them.
        Receipt.objects.filter(created_at__lt=timezone.now() - SEAL_LASTS).delete()
    return receipt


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
