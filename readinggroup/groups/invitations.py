"""Sending invitations, and taking them up."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import prove_address
from readinggroup.accounts.models import User
from readinggroup.accounts.own_account import change_profile
from readinggroup.accounts.passwords import hash_new_password
from readinggroup.outbox.actions import Envelope, queue_many

from . import mails
from .admission import fill_place
from .invitation_links import LIFE, Route, opens
from .models import Member


def invite(places: Sequence[Member], *, inviter: Member | None) -> None:
    """Mail each place. It stays empty until its owner comes, or it would betray an account."""
    now = timezone.now()
    Member.objects.filter(pk__in=[place.pk for place in places]).update(invited_at=now)
    envelopes = [
        Envelope(
            # Pressing the button again within the minute sends nothing more.
            key=f"invitation:{place.pk}:{place.email}:{now:%Y%m%d%H%M}",
            to=place.email,
            arguments={
                "member_id": place.pk,
                "email": place.email,
                "inviter_id": inviter and inviter.pk,
            },
        )
        for place in places
    ]
    queue_many(envelopes=envelopes, composer=mails.invitation, expires_at=now + LIFE)


def accept_mailed_invitation(*, place: Member, token: str, name: str, password: str) -> User:
    password_hash = password and hash_new_password(password)
    with transaction.atomic():
        user = prove_address(_hold(place, token, Route.MAILED).email)
        user.password = user.password or password_hash
        user.save(update_fields=["password"])
        change_profile(user=user, name=name, time_zone=user.time_zone)
    return user


def sign_up_by_copied_link(*, place: Member, token: str, name: str, password: str) -> User:
    """The admin who copied the link may be the one using it, so the address stays unproved."""
    password_hash = hash_new_password(password)
    with transaction.atomic():
        place = _hold(place, token, Route.COPIED)
        user = User.objects.create(unproved_email=place.email, name=name, password=password_hash)
        place.name = name
        fill_place(place, user)
    return user


@transaction.atomic
def take_place_by_copied_link(*, place: Member, token: str, user: User) -> None:
    place = _hold(place, token, Route.COPIED)
    others = place.group.members.exclude(pk=place.pk)
    if others.filter(user=user).exists() or others.filter(email=user.address).exists():
        raise ValidationError(
            _("You are on this group’s roster already. Pass this link on to %s.") % place
        )
    place.name = user.name or place.name
    fill_place(place, user)


def _hold(place: Member, token: str, route: Route) -> Member:
    """The place as it is now, locked, so that of two people with one link only one gets it."""
    place = Member.objects.select_for_update().get(pk=place.pk)
    if not opens(token, place, route):
        raise ValidationError(_("This invitation has been used, or is too old."))
    return place
