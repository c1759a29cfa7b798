"""Coming in by a group's join link, and answering the requests that it brings."""

from copy import copy
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from readinggroup.accounts import limits
from readinggroup.accounts.actions import clean_address, unproved_account
from readinggroup.accounts.models import User
from readinggroup.accounts.own_account import change_profile
from readinggroup.accounts.passwords import hash_new_password
from readinggroup.outbox.actions import Envelope, queue_many

from . import mails
from .admission import link_account, settle_requests
from .earlier_addresses import has_left
from .invitations import invite
from .models import DeclinedRequest, Group, JoinLink, JoinRequest, Member, RosterChange
from .notifications.actions import notify
from .signals import members_started
from .viewer import authorise

MOST_REQUESTS = 500
NOTICE_LIFE = timedelta(days=7)


def sign_up_by_join_link(
    *, link: JoinLink, name: str, email: str, password: str, network: str
) -> User:
    """For a site that cannot prove addresses. The account's stays unproved."""
    email = clean_address(email)
    password_hash = hash_new_password(password)
    limits.SIGN_UPS.spend(email=email, network=network)
    # Someone who fills the form in again, perhaps on another device, has an account already.
    earlier = unproved_account(email=email, password=password)
    with transaction.atomic():
        user = earlier or User.objects.create(unproved_email=email, password=password_hash)
        ask_to_join(link=link, user=user, name=name)
    return user


@transaction.atomic
def ask_to_join(*, link: JoinLink, user: User, name: str) -> None:
    """Someone who was removed, or who names a member's address, always waits for an admin."""
    group = link.group
    group.lock()
    change_profile(user=user, name=name)
    member = _member_for(user, group)
    if member and member.user == user and not member.removed_at:
        return
    if member is None and not link.needs_approval and not has_left(user, group):
        _admit(user, group, by=None)
        return
    if group.join_requests.filter(user=user).exists():
        return
    if group.join_requests.count() >= MOST_REQUESTS:
        raise ValidationError(_("Too many people are waiting. Ask an admin of the group to look."))
    group.declined_requests.filter(user=user).delete()
    group.join_requests.create(user=user)
    notify(
        members=group.members.reachable().filter(is_admin=True),
        # One mail an hour, however many of a class arrive in it.
        key=f"join-request:{group.pk}:{timezone.now():%Y%m%d%H}",
        composer=mails.join_request,
        expires_at=timezone.now() + NOTICE_LIFE,
    )


@transaction.atomic
def answer_requests(*, actor: Member, requests: list[JoinRequest], let_in: bool) -> None:
    """A request that has been answered meanwhile keeps that answer."""
    authorise(actor, *requests, admin=True)
    group = actor.group
    group.lock()
    settle_requests(group)
    unanswered = group.join_requests.filter(pk__in=[request.pk for request in requests])
    users = [request.user for request in unanswered.select_related("user").order_by("pk")]
    unanswered.delete()
    if let_in:
        members = [_admit(user, group, by=actor) for user in users]
        invite([member for member in members if member.user and member.user.email], inviter=actor)
    else:
        _decline(users, group)


def _decline(users: list[User], group: Group) -> None:
    answers = DeclinedRequest.objects.bulk_create(
        DeclinedRequest(group=group, user=user) for user in users
    )
    envelopes = [
        Envelope(f"declined:{each.pk}", email, {"user_id": each.user_id, "group_id": group.pk})
        for each in answers
        if (email := each.user.email)
    ]
    expires_at = timezone.now() + NOTICE_LIFE
    queue_many(envelopes=envelopes, composer=mails.request_declined, expires_at=expires_at)


def _member_for(user: User, group: Group) -> Member | None:
    members = group.members.filter(Q(user=user) | Q(email=user.address))
    return min(members, key=lambda member: member.user_id != user.pk, default=None)


def _admit(user: User, group: Group, *, by: Member | None) -> Member:
    """Someone who is on the roster already keeps the role that they were given."""
    now = timezone.now()
    newcomer = Member(group=group, email=user.address, takes_part_from=now)
    member = _member_for(user, group) or newcomer
    if member.user_id not in (None, user.pk):
        raise ValidationError(
            _("Another account in the group has the address %s. Decline this one.") % user.address
        )
    if member.user_id is None or member.removed_at:
        before = [copy(member)]
        if not user.email:  # Naming an admin's address must not make an admin.
            member.is_admin = False
        if member.removed_at and member.takes_part_until == member.removed_at:
            member.takes_part_from, member.takes_part_until = now, None
        member.name, member.removed_at = user.name or member.name, None
        link_account(member, user)
        members_started.send(Member, group=group, before=before)
        group.roster_changes.create(member=member, by=by, kind=RosterChange.Kind.JOINED)
    return member
