"""Sending invitations, and taking them up."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts.actions import claim_account
from readinggroup.accounts.models import User, digest_of
from readinggroup.accounts.own_account import change_profile
from readinggroup.accounts.passwords import hash_new_password, store_password
from readinggroup.outbox.actions import Envelope, queue_many

from . import mails
from .admission import accept_invitation, gather_members, link_account, members_of, settle_requests
from .invitation_links import LIFE, Route, has_account, opens
from .models import Member


def invite(members: Sequence[Member], *, inviter: Member | None) -> None:
    """Mail each member. Linking one to an account before they come or ask would betray it."""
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
    if members:
        settle_requests(members[0].group)


def accept_mailed_invitation(*, member: Member, token: str, name: str, password: str) -> User:
    password_hash = password and hash_new_password(password)
    with transaction.atomic():
        member = _hold(member, token, Route.MAILED)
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
def join_with_account(*, member: Member, token: str, route: Route, user: User) -> None:
    """The invitation passes to the user, whatever their address. A former member comes back."""
    member = _hold(member, token, route)
    group = member.group
    others = group.members.current().exclude(pk=member.pk)
    # An admin may only be trying out the link that they copied.
    if route == Route.COPIED and others.filter(Q(user=user) | Q(email=user.address)).exists():
        raise ValidationError(
            _("You are on this group’s roster already. Pass this link on to %s.") % member
        )
    if route == Route.MAILED and user.email:
        user.earlier_addresses.create(email=member.email)  # The link proves it.
    gather_members(group, members_of(user) | Q(pk=member.pk), user=user, accept=True)
    if user.name:
        group.members.filter(user=user).update(name=user.name)


def _hold(member: Member, token: str, route: Route) -> Member:
    """The member as stored, under a lock, so that of two people with one link only one gets in."""
    member.group.lock()
    member = Member.objects.get(pk=member.pk)
    if not opens(token, member, route):
        raise ValidationError(_("This invitation has been used, or is too old."))
    if route == Route.MAILED and has_account(member):
        raise ValidationError(_("%s has an account. Sign in to that to join.") % member.email)
    return member
