"""Knowing people by the addresses that they had, without keeping those addresses.

An earlier address may have a new owner, so it only ever holds someone back. It lets nobody in.
"""

from collections.abc import Iterable

from django.db.models import Q
from django.utils.crypto import salted_hmac

from readinggroup.accounts.models import User, new_key

from .models import AddressHash, Group, Member


def change_address(member: Member, email: str) -> None:
    """Ends the links that went to the old address. The caller saves the member."""
    if member.email != email:
        remember_addresses(member.group, [member.email], member=member)
        member.email, member.invitation_key = email, new_key()


def remember_addresses(group: Group, addresses: Iterable[str], *, member: Member | None) -> None:
    """An address stands for the last member who had it, and never for a deleted account instead."""
    rows = [
        AddressHash(group=group, member=member, digest=digest)
        for digest in _by_digest(group, addresses)
    ]
    if member:
        group.address_hashes.filter(digest__in=[row.digest for row in rows]).delete()
    AddressHash.objects.bulk_create(rows, ignore_conflicts=True)


def earlier_holders(group: Group, addresses: Iterable[str]) -> dict[str, Member | None]:
    """Those of the addresses that the group knows, each with its member unless they are erased."""
    wanted = _by_digest(group, addresses)
    rows = group.address_hashes.select_related("member")
    return {wanted[row.digest]: row.member for row in rows if row.digest in wanted}


def has_left(user: User, group: Group) -> bool:
    """Whether the user, under any address that they have had, was removed from it or left it."""
    addresses = {user.address, *user.earlier_emails}
    theirs = group.members.filter(Q(email__in=addresses) | Q(former_user=user))
    members = [*theirs, *earlier_holders(group, addresses).values()]
    return any(member is None or member.removed_at for member in members)


def _by_digest(group: Group, addresses: Iterable[str]) -> dict[str, str]:
    return {
        salted_hmac("address", each, secret=group.address_key, algorithm="sha256").hexdigest(): each
        for each in addresses
        if each
    }
