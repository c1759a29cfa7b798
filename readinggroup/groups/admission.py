"""Who may sign up, and how a member on a roster comes to belong to an account."""

from django.db import transaction
from django.db.models import Q
from django.urls import Resolver404, resolve
from django.utils import timezone

from readinggroup.accounts.actions import retire_unproved_accounts
from readinggroup.accounts.models import User, new_key

from .earlier_addresses import change_address, remember_addresses
from .models import Group, JoinLink, Member
from .signals import members_started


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
        theirs = Q(user=user) | Q(email=user.email, user__email=None)
        gather_members(group, theirs, user=user, accept=True)
        retire_unproved_accounts(user, [user.email])


def gather_members(group: Group, theirs: Q, *, user: User, accept: bool) -> None:
    """Leave the user one member in the group, under their proved address.

    A current member goes before a removed one, and one who has joined before one who is invited.
    """
    group.lock()
    members = sorted(
        group.members.filter(theirs).order_by("pk"),
        key=lambda each: (bool(each.removed_at), each.user_id != user.pk, each.user_id is None),
    )
    if not members:
        return
    kept, *others = members
    for other in others:
        _supersede(other, by=kept, user=user)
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


def _supersede(member: Member, *, by: Member, user: User) -> None:
    """It leaves the roster. What was written as it is still the user's to download or erase."""
    now = timezone.now()
    by.is_admin |= member.is_admin and not member.removed_at
    member.address_hashes.update(member=by)
    remember_addresses(member.group, [member.email], member=by)
    if member.takes_part:
        member.takes_part_until = now
    member.user, member.former_user, member.email, member.is_admin = None, user, "", False
    member.removed_at = member.removed_at or now
    member.save()
