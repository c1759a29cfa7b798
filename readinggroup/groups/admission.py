"""Who may sign up, and how a member on a roster comes to belong to an account."""

from copy import copy

from django.db import transaction
from django.db.models import Q
from django.urls import Resolver404, resolve
from django.utils import timezone

from readinggroup.accounts.actions import retire_unproved_accounts
from readinggroup.accounts.models import User, new_key

from .earlier_addresses import change_address, remember_addresses
from .models import Group, JoinLink, Member, RosterChange
from .signals import members_merged, members_started


def is_invited(email: str, destination: str) -> bool:
    """True for an address on a roster, and for anyone on their way to a join link."""
    if Member.objects.current().filter(email=email).exists():
        return True
    try:
        page = resolve(destination)
    except Resolver404:
        return False
    return (
        page.view_name == "groups:join" and JoinLink.objects.live().filter(**page.kwargs).exists()
    )


@transaction.atomic
def accept_invitation(*, user: User, group: Group) -> None:
    """The user joins this group, if its roster lists their proved address, and no other."""
    if user.email:
        gather_members(group, members_of(user), user=user, accept=True)
        retire_unproved_accounts(user, [user.email])


def members_of(user: User) -> Q:
    """Their own members, and those that their proved address gives them."""
    return Q(user=user) | Q(email=user.email, user__email=None) if user.email else Q(user=user)


def settle_requests(group: Group) -> None:
    """Whoever asked to join and is on the roster has their answer. An unproved address is not."""
    listed = group.members.current()
    is_listed = Q(user__in=listed.values("user")) | Q(user__email__in=listed.values("email"))
    for request in group.join_requests.filter(is_listed).select_related("user"):
        accept_invitation(user=request.user, group=group)
    for asked in (group.join_requests, group.declined_requests):
        asked.filter(is_listed).delete()


def gather_members(group: Group, theirs: Q, *, user: User, accept: bool) -> None:
    """Leave the user one member in the group, under their proved address.

    The one with a history is kept: one who has joined, or else the oldest.
    """
    group.lock()
    found = list(group.members.filter(theirs).order_by("pk"))
    joined = [member for member in found if member.user_id]
    if not found:
        return
    kept = min(joined, key=lambda m: (bool(m.removed_at), m.user_id != user.pk), default=found[0])
    for other in found:
        if other != kept:
            _merge(other, into=kept, user=user)
    if kept.user_id or (accept and not kept.removed_at):
        # A name chosen for an unproved account may not be the choice of the address's owner.
        if not user.name and kept.user_id is None and kept.has_own_name:
            user.name = kept.name
            user.save(update_fields=["name"])
        link_account(kept, user)
    else:
        change_address(kept, user.address)
        kept.save()


def link_account(member: Member, user: User) -> None:
    if user.name and not member.has_own_name:
        member.name = user.name
    if member.user_id != user.pk:
        member.feed_key = new_key()  # Whoever was this member before may have noted it.
    member.user = user
    # Until an address is proved, the mailed invitation still lets its owner take over.
    if user.email:
        change_address(member, user.email)
        member.invitation_key = new_key()
    member.save()
    if not member.removed_at:
        user.join_requests.filter(group=member.group).delete()
        user.declined_requests.filter(group=member.group).delete()
    if member.invited_at:  # A group that has moved here was reminded by its old site.
        members_started.send(Member, group=member.group, before=[])


def _merge(member: Member, *, into: Member, user: User) -> None:
    """It leaves the roster. What was written as it is still the user's to download or erase."""
    now = timezone.now()
    if into.removed_at and not member.removed_at:
        _bring_back(into, invited_as=member)
    into.is_admin |= member.is_admin and not member.removed_at
    member.address_hashes.update(member=into)
    remember_addresses(member.group, [member.email], member=into)
    if member.takes_part:
        member.takes_part_until = now
    member.user, member.former_user, member.email, member.is_admin = None, user, "", False
    member.removed_at = member.removed_at or now
    member.save()
    members_merged.send(Member, kept=into, dropped=member)


def _bring_back(member: Member, *, invited_as: Member) -> None:
    """An admin's invitation is the approval, and says whether they take part."""
    before = copy(member)
    member.removed_at, member.invited_at = None, invited_as.invited_at
    if invited_as.takes_part:
        member.takes_part_from, member.takes_part_until = timezone.now(), None
    member.save()
    members_started.send(Member, group=member.group, before=[before])
    member.group.roster_changes.create(member=member, kind=RosterChange.Kind.RESTORED)
