"""Saying which related paper one will read."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from readinggroup.groups.content import Audience
from readinggroup.groups.models import Member, Mode, Step
from readinggroup.groups.viewer import authorise
from readings.models import Claim, Reading
from readings.papers.actions import add_paper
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
    return claim


def change_claim(
    *, actor: Member, claim: Claim, paper: PaperSource | None = None, remark: str
) -> Claim:
    authorise(actor, claim)
    require_claimant(actor, claim)
    said = rendered(remark, "remark", REMARK_LENGTH)
    with transaction.atomic():
        related = add_paper(actor=actor, paper=paper) if paper else claim.paper
        own = claim.reading.claims.filter(member=actor)
        own.filter(paper=related).exclude(pk=claim.pk).delete()
        own.filter(pk=claim.pk).update(
            paper=related, audience=_audience(claim.reading, claim), **said
        )
    claim.refresh_from_db()
    return claim


@transaction.atomic
def withdraw_claim(*, actor: Member, claim: Claim) -> None:
    authorise(actor, claim)
    if claim.member_id != actor.pk and not actor.is_admin:
        raise PermissionDenied(_("Only the member who made a claim, or an admin, can withdraw it."))
    claim.delete()
    take_back_step(claim.reading, claim.member, Step.CLAIM)


def require_claimant(actor: Member, claim: Claim) -> None:
    if claim.member_id != actor.pk:
        raise PermissionDenied(_("Only the member who made a claim can change it."))


def _audience(reading: Reading, claim: Claim | None) -> Audience:
    """What is said while the claim, its reading or its group is private stays so for good."""
    if Audience.GROUP in (reading.audience, claim and claim.audience):
        return Audience.GROUP
    return Audience.of_writing(reading.group)
