"""Saying which related paper one will read.

A claim on one of the reading's own focus papers says "the focus paper alone". It counts as a claim,
but that paper is not a related one, whether it was in focus first or came to be so later.
"""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience, text_saved
from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.viewer import authorise
from readings.models import Claim, Reading
from readings.papers.actions import add_paper
from readings.papers.models import Paper
from readings.record import complete_step, take_back_step

from .details import PaperSource, rendered

REMARK_LENGTH = 2000
MOST_CLAIMS = 20


def claim_paper(*, actor: Member, reading: Reading, paper: PaperSource, remark: str = "") -> Claim:
    """Claiming the same paper again adds nothing, but for a new remark."""
    authorise(actor, reading)
    if reading.is_cancelled:
        raise ValidationError(_("This meeting is cancelled, so it takes no claims."))
    if reading.claim_mode == Mode.OFF:
        raise ValidationError(_("This reading does not ask for related papers."))
    said = rendered(remark, "remark", REMARK_LENGTH)
    with transaction.atomic():
        claims = Claim.objects.filter(group=actor.group, reading=reading, member=actor)
        related = add_paper(actor=actor, paper=paper)
        if claims.exclude(paper=related).count() >= MOST_CLAIMS:
            message = _("You can claim up to %(most)d papers for a reading. Withdraw one first.")
            raise ValidationError({"paper": message % {"most": MOST_CLAIMS}})
        audience = _audience(reading, claims.filter(paper=related).first())
        claim, _created = Claim.objects.update_or_create(
            reading=reading,
            member=actor,
            paper=related,
            defaults={"audience": audience, **said} if remark else {},
            create_defaults={"group": actor.group, "audience": audience, **said},
        )
        complete_step(reading, actor, Step.CLAIM, at=claim.created_at)
        text_saved.send(Claim, content=claim, actor=actor)
    return claim


def change_claim(
    *,
    actor: Member,
    claim: Claim,
    paper: PaperSource | None = None,
    remark: str | None = None,
    on_move: Callable[[Paper], None] | None = None,
) -> Claim:
    """What is None stays as it is. `on_move` gets a new paper, in the same transaction."""
    authorise(actor, claim)
    require_claimant(actor, claim)
    changes = {} if remark is None else rendered(remark, "remark", REMARK_LENGTH)
    with transaction.atomic():
        actor.group.lock()
        stored = get_object_or_404(Claim, pk=claim.pk)
        if paper and (related := add_paper(actor=actor, paper=paper)) != stored.paper:
            changes["paper"] = related
            _give_up_twin(stored, related, remark=changes.get("text", stored.text))
            if on_move:
                on_move(related)
        if changes:
            audience = _audience(claim.reading, stored)
            Claim.objects.filter(pk=claim.pk).update(audience=audience, **changes)
        claim.refresh_from_db()
        text_saved.send(Claim, content=claim, actor=actor)
    return claim


def _give_up_twin(claim: Claim, paper: Paper, *, remark: str) -> None:
    twins = Claim.objects.filter(reading=claim.reading_id, member=claim.member_id, paper=paper)
    if twins.exclude(text__in=["", remark]).exists():
        message = _("You have claimed that paper too, with a remark. Withdraw one of the two.")
        raise ValidationError({"paper": message})
    twins.delete()


@transaction.atomic
def withdraw_claim(*, actor: Member, claim: Claim) -> None:
    authorise(actor, claim)
    if claim.member_id != actor.pk and not actor.is_admin:
        raise PermissionDenied(_("Only the member who made a claim, or an admin, can withdraw it."))
    actor.group.lock()
    Claim.objects.filter(pk=claim.pk).delete()
    take_back_step(claim.reading, claim.member, Step.CLAIM, by=actor)


def require_claimant(actor: Member, claim: Claim) -> None:
    if claim.member_id != actor.pk:
        raise PermissionDenied(_("Only the member who made a claim can change it."))


def _audience(reading: Reading, claim: Claim | None) -> Audience:
    """What is said while the claim, its reading or its group is private stays so for good."""
    if Audience.GROUP in (reading.audience, claim and claim.audience):
        return Audience.GROUP
    return Audience.of_writing(reading.group)
