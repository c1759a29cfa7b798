"""What a proved address brings."""

from collections.abc import Sequence

from django.db.models import Q
from django.dispatch import receiver

from readinggroup.accounts.models import User
from readinggroup.accounts.signals import address_proved, address_vouched_for

from .admission import accept_invitation, gather_members
from .models import Group, Member


@receiver(address_proved)
def follow_address(
    *, user: User, addresses: Sequence[str], former: User | None, **kwargs: object
) -> None:
    """Their members take the proved address, and leave unproved accounts. Invitations wait on."""
    theirs = Q(user__in=[user, former or user]) | Q(email__in=addresses, user__email=None)
    is_settled = Q(email=user.email) & (Q(user=user) | Q(user=None))
    unsettled = Member.objects.filter(theirs & ~is_settled)
    for group in Group.objects.filter(pk__in=unsettled.values("group")).order_by("pk"):
        gather_members(group, theirs, user=user, accept=False)


@receiver(address_vouched_for)
def accept_every_invitation(*, user: User, **kwargs: object) -> None:
    waiting = Member.objects.open_to(user).filter(user=None)
    for group in Group.objects.filter(pk__in=waiting.values("group")).order_by("pk"):
        accept_invitation(user=user, group=group)
