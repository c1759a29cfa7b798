"""Leaders trading dates. It takes both of them, or an admin."""

from collections.abc import Collection
from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.groups.models import Member
from readinggroup.groups.notifications.actions import notify
from readinggroup.groups.viewer import authorise
from readinggroup.times import day
from readings.actions import Details
from readings.actions.details import fill_in
from readings.actions.ledger import changing_schedule, leave_skips, store
from readings.actions.readings import current, require_leader
from readings.models import Reading, ReadingQuerySet, SwapOffer
from readings.notices.actions import tell_of_changes, tell_of_swap

from .swap_offers import offers_in, swap_declined, swap_request


def swappable_with(reading: Reading) -> ReadingQuerySet:
    others = Reading.objects.in_group(reading.group).held().coming().filter(needs_leader=True)
    return others.exclude(pk=reading.pk).exclude(leader=reading.leader)


def slot_of(reading: Reading, *, leader: Reading | None = None, time: Reading | None = None) -> str:
    """Names who leads a reading, and when; or who would, with another's leader or time."""
    return f"{reading.pk}:{(leader or reading).leader_id}:{(time or reading).meets_at.timestamp()}"


def offer_swap(
    *,
    actor: Member,
    reading: Reading,
    wanted: Reading,
    with_papers: bool = True,
    seen: Collection[str] = (),
) -> SwapOffer | tuple[str, ...]:
    """Ask the other leader. With nobody to ask, swap at once and return any warnings.

    `seen` holds the slots that the page showed, so that a second click does not swap back.
    """
    authorise(actor, reading, wanted)
    with changing_schedule(actor.group):
        reading, wanted = current(reading), current(wanted)
        pairs = [(reading, wanted), (wanted, reading)]
        is_stale = seen and not all(slot_of(each) in seen for each in (reading, wanted))
        if is_stale and all(
            slot_of(one, leader=other) in seen or slot_of(one, time=other) in seen
            for one, other in pairs
        ):
            return ()
        require_leader(actor, reading)
        if is_stale:
            raise ValidationError(_("Those dates have changed meanwhile. Look again, then swap."))
        if not reading.is_coming or reading.is_cancelled or wanted not in swappable_with(reading):
            raise ValidationError({"wanted": _("Choose two coming dates with different leaders.")})
        if actor.is_admin or wanted.may_be_taken_by(actor):
            return _swap(actor, reading, wanted, with_papers=with_papers)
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


def accept_swap(*, actor: Member, offer: SwapOffer) -> tuple[str, ...]:
    """Returns any warnings."""
    authorise(actor, offer.wanted)
    with changing_schedule(actor.group):
        if not offers_in(actor).filter(pk=offer.pk).exists():
            return ()  # A second click, which waited for the first.
        offered, wanted = current(offer.offered), current(offer.wanted)
        require_leader(actor, wanted)
        return _swap(actor, offered, wanted, with_papers=offer.with_papers)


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


def _swap(actor: Member, one: Reading, other: Reading, *, with_papers: bool) -> tuple[str, ...]:
    """Papers go with their leaders by way of the two readings trading time and place."""
    with_papers = with_papers and (one.has_subject or other.has_subject)
    is_news = one.is_announced or other.is_announced
    skips = [leave_skips(each) for each in (other, one) if with_papers]
    swapped = []
    for before, partner in [(one, other), (other, one)]:
        slot: Details = {
            "meets_at": partner.meets_at,
            "place": partner.place,
            "call_url": partner.call_url,
        }
        reading = copy(before)
        fill_in(reading, slot if with_papers else {"leader": partner.leader})
        # The group is expecting a paper on that date, which may be too near for it to wait.
        if with_papers and partner.is_announced and reading.is_planned and reading.has_subject:
            reading.status, reading.announced_at = Reading.Status.ANNOUNCED, timezone.now()
            reading.announcement_owed = not all(paper.title for paper in reading.papers)
        changes = store(reading, before)
        if not is_news:
            tell_of_changes(actor, reading, before, changes)
        swapped.append(reading)
    for reading, left in zip(swapped, skips, strict=False):
        left.update(reading=reading, first_day=None, last_day=None)
    if is_news:
        tell_of_swap(*swapped)
    return tuple(
        f"{day(reading.meets_at)} · {warning}"
        for reading in swapped
        for warning in reading.warnings
    )
