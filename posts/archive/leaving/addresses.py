"""All the addresses that a person has had, and the mail that went to them.

An address that was never proved, or that was given up, may be someone else's. What is theirs stays.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q

from readinggroup.accounts.models import Ticket, User
from readinggroup.groups.earlier_addresses import earlier_holders, remember_addresses
from readinggroup.groups.models import Member
from readinggroup.outbox.models import Bounce, Message

_ADDRESS = re.compile(r"(?<![a-z0-9.+-])[a-z0-9][a-z0-9._+'-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+")


@dataclass(frozen=True)
class Addresses:
    # Proved by this person, and by nobody since.
    proved: set[str]
    # Those, and every other that their account or a roster had for them.
    known: set[str]


def addresses_of(user: User, members: Sequence[Member]) -> Addresses:
    proved = {user.email, *user.earlier_emails} if user.email else set()
    known = {user.address, *proved, *(member.email for member in members if member.email)}
    for member in members:
        # A group has only their hashes, so each address that may be one of them is tried.
        holders = earlier_holders(member.group, _addresses_near(member))
        known |= {address for address, holder in holders.items() if holder in members}
    new_owners = User.objects.exclude(pk=user.pk).filter(email__in=proved)
    return Addresses(proved - set(new_owners.values_list("email", flat=True)), known)


def _addresses_near(member: Member) -> set[str]:
    found = set(Bounce.objects.values_list("address", flat=True))
    for writing in (member.posts, member.comments, member.claims):
        for text in writing.filter(text__contains="@").values_list("text", flat=True):
            found.update(_ADDRESS.findall(text.lower()))
    return found


def keep_only_hashes(member: Member, user: User) -> None:
    """So that neither an old list nor an open join link brings them back in."""
    member.address_hashes.update(member=None)
    addresses = [member.email, user.address, *user.earlier_emails]
    remember_addresses(member.group, addresses, member=None)


def forget_mail(user: User, members: Sequence[Member], addresses: Addresses) -> None:
    others = Member.objects.current().exclude(pk__in=[member.pk for member in members])
    in_use = {
        *others.filter(email__in=addresses.known).values_list("email", flat=True),
        *User.objects.filter(email__in=addresses.known).values_list("email", flat=True),
    } - {user.email}
    unused = addresses.proved - in_use

    theirs = Q(arguments__user_id=user.pk) | Q(to__in=unused)
    for member in members:
        theirs |= Q(arguments__member_id=member.pk)
    for ticket in user.tickets.all():
        theirs |= Q(arguments__ticket_id=ticket.pk)
    for earlier in user.earlier_addresses.all():
        theirs |= Q(to=earlier.email, send_at__lte=earlier.given_up_at)
    messages = Message.objects.filter(theirs)

    bounced = Q(address__in=addresses.known) | Q(address__in=messages.values("to"))
    Bounce.objects.filter(bounced).exclude(address__in=in_use).delete()
    messages.delete()
    Ticket.objects.filter(purpose=Ticket.Purpose.SIGN_IN, email__in=unused).delete()
