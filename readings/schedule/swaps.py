"""Leaders trading dates. It takes both of them, or an admin."""

from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.viewer import authorise
from readings.actions import Details
from readings.actions.details import fill_in
from readings.actions.ledger import changing_schedule, store
from readings.actions.readings import current, require_leader
from readings.models import Reading, ReadingQuerySet, SwapOffer
from readings.notices.actions import tell_of_changes

from .swap_offers import offers_in, swap_declined, swap_request


def swappable_with(reading: Reading) -> ReadingQuerySet:
    others = Reading.objects.in_group(reading.group).held().coming().filter(needs_leader=True)
    return others.exclude(pk=reading.pk).exclude(leader=reading.leader)


def offer_swap(
    *, actor: Member, reading: Reading, wanted: Reading, with_papers: bool = True
) -> SwapOffer | None:
    """Ask the other leader. With nobody to ask, swap at once and return None."""
    authorise(actor, reading, wanted)
    with changing_schedule(actor.group):
        reading, wanted = current(reading), current(wanted)
        require_leader(actor, reading)
        if not reading.is_coming or reading.is_cancelled or wanted not in swappable_with(reading):
            raise ValidationError({"wanted": _("Choose two coming dates with different leaders.")})
        if actor.is_admin or wanted.may_be_taken_by(actor):
            _swap(actor, reading, wanted, with_papers=with_papers)
            return None
        if wanted.leader is None:
            raise ValidationError({"wanted": _("In this group, an admin gives out open dates.")})
        terms: dict[str, Any] = {"wanted": wanted, "with_papers": with_papers}
        SwapOffer.objects.filter(offered=reading).exclude(**terms).delete()
        offer, _created = SwapOffer.objects.get_or_create(offered=reading, **terms)
        notify(
            members=[wanted.leader],
            key=f"swap-request:{offer.pk}",
            composer=swap_request,
            expires_at=min(reading.meets_at, wanted.meets_at),
            offer_id=offer.pk,
        )
    return offer


def accept_swap(*, actor: Member, offer: SwapOffer) -> None:
    authorise(actor, offer.wanted)
    with changing_schedule(actor.group):
        offer = get_object_or_404(offers_in(actor), pk=offer.pk)
        require_leader(actor, offer.wanted)
        _swap(actor, offer.offered, offer.wanted, with_papers=offer.with_papers)


def drop_swap(*, actor: Member, offer: SwapOffer) -> None:
    """Take back an offer, or decline one."""
    authorise(actor, offer.wanted)
    if actor.pk != offer.offered.leader_id:
        require_leader(actor, offer.wanted)
    with changing_schedule(actor.group):
        if offer.offered.leader and offer.offered.leader != actor:
            notify(
                members=[offer.offered.leader],
                key=f"swap-declined:{offer.pk}",
                composer=swap_declined,
                expires_at=offer.offered.meets_at,
                reading_id=offer.offered_id,
            )
        offer.delete()


def _swap(actor: Member, one: Reading, other: Reading, *, with_papers: bool) -> None:
    """Papers go with their leaders by way of the two readings trading time and place."""
    with_papers = with_papers and (one.has_subject or other.has_subject)
    for before, partner in [(one, other), (other, one)]:
        slot: Details = {
            "meets_at": partner.meets_at,
            "place": partner.place,
            "call_url": partner.call_url,
        }
        reading = copy(before)
        fill_in(reading, slot if with_papers else {"leader": partner.leader})
        store(reading, before)
        tell_of_changes(actor, reading, before)
