"""Sending invitations, and taking them up."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import claim_account
from readinggroup.accounts.models import User, digest_of
from readinggroup.accounts.own_account import change_profile
from readinggroup.accounts.passwords import hash_new_password, store_password
from readinggroup.outbox.actions import Envelope, queue_many

from . import mails
from .admission import accept_invitation, link_account
from .invitation_links import LIFE, Route, has_account, opens
from .models import Member


def invite(members: Sequence[Member], *, inviter: Member | None) -> None:
    """Mail each member. None is linked to an account until they come, or it would betray one."""
    now = timezone.now()
    Member.objects.filter(pk__in=[member.pk for member in members]).update(invited_at=now)
    envelopes = [
        Envelope(
            key=f"invitation:{member.pk}:{digest_of(member.invitation_key)}:{now.isoformat()}",
            to=member.email,
            arguments={
                "member_id": member.pk,
                "email": member.email,
                "inviter_id": inviter and inviter.pk,
            },
        )
        for member in members
    ]
    queue_many(envelopes=envelopes, composer=mails.invitation, expires_at=now + LIFE)


def accept_mailed_invitation(*, member: Member, token: str, name: str, password: str) -> User:
    password_hash = password and hash_new_password(password)
    with transaction.atomic():
        member = _hold(member, token, Route.MAILED)
        if has_account(member):
            raise ValidationError(_("%s has an account. Sign in to that to join.") % member.email)
        user = claim_account(member.email)
        accept_invitation(user=user, group=member.group)
        change_profile(user=user, name=name)
        if password_hash:
            store_password(user=user, password_hash=password_hash)
    return user


def sign_up_by_copied_link(*, member: Member, token: str, name: str, password: str) -> User:
    """The admin who copied the link may be the one using it, so the address stays unproved."""
    password_hash = hash_new_password(password)
    with transaction.atomic():
        member = _hold(member, token, Route.COPIED)
        user = User.objects.create(unproved_email=member.email, name=name, password=password_hash)
        member.name = name
        link_account(member, user)
    return user


@transaction.atomic
def take_place_by_copied_link(*, member: Member, token: str, user: User) -> None:
    member = _hold(member, token, Route.COPIED)
    others = member.group.members.exclude(pk=member.pk)
    if others.filter(user=user).exists() or others.filter(email=user.address).exists():
        raise ValidationError(
            _("You are on this group’s roster already. Pass this link on to %s.") % member
        )
    member.name = user.name or member.name
    link_account(member, user)


def _hold(member: Member, token: str, route: Route) -> Member:
    """The member as stored, under a lock, so that of two people with one link only one gets in."""
    member.group.lock()
    member = Member.objects.get(pk=member.pk)
    if not opens(token, member, route):
        raise ValidationError(_("This invitation has been used, or is too old."))
    return member
